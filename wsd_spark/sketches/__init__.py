"""What a dictionary entry needs of each sense: its collocates, and sentences that can be printed."""
