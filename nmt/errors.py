"""The one exception for users' mistakes."""


class UserError(Exception):
    """Bad input. The message names the file, line or key, and the remedy."""
