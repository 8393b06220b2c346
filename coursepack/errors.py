"""The one error that users are meant to see."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause and the way forward."""
