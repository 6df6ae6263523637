"""Finds any word or phrase in the text, with its sense where it has one."""
