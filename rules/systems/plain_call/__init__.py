"""The plain call, for a system without its own: the GM names a roll, and each player makes it.

Where the system counts successes, it can be a contest, a long task or a group roll.
"""

from rules.systems.plain_call.procedure import RollCall, call_of

__all__ = ("RollCall", "call_of")
