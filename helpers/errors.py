"""The errors that are the user's to fix. The command line shows them without a traceback."""


class InputError(ValueError):
    """A file or a setting cannot be used. The message says where, and what to do."""


class DownloadError(OSError):
    """A public data set could not be fetched."""
