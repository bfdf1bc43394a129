"""The one kind of error that is the user's to mend."""


class WifaqError(Exception):
    """Bad input or a request that cannot be met. The message names the cause and is shown as it is."""
