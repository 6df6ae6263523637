"""Failures that reach the user as a plain message and an exit status, without a stack trace."""

from wsd_spark import passwords


class WsdSparkError(Exception):
    """The job failed for a reason that the message explains."""

    exit_status = 1

    def __init__(self, *arguments: object) -> None:
        super().__init__(*(passwords.hide(part) if isinstance(part, str) else part for part in arguments))


class InputError(WsdSparkError):
    """A mistake in the call or in the input. The message names the file and place, or the setting."""

    exit_status = 2


class CredentialsError(WsdSparkError):
    """Remote storage lacks credentials or refuses them. This says nothing about any one file."""

    exit_status = 2


class StoreBusyError(WsdSparkError):
    """Another run is writing to the store, or changed it first; trying again later may work."""

    exit_status = 75


class DamagedStoreError(WsdSparkError):
    """A file of a store is missing, or is not what was written."""


class DiskFullError(WsdSparkError):
    """There is no room left for a store's files."""
