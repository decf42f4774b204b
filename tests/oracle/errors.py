"""The ways in which reading or running a module can end early."""


class Malformed(Exception):
    """The bytes are not a SPIR-V module."""


class Unsupported(Exception):
    """The module does something that the oracle cannot model."""


class Undefined(Exception):
    """The run has no defined result: it branched on poison, say, or stored out of bounds."""


class Overflow(Undefined):
    """An instruction wrapped that is decorated NoSignedWrap or NoUnsignedWrap."""


class Endless(Undefined):
    """The run used up its steps."""


class InvocationEnded(Exception):
    """An instruction such as OpKill ended the invocation from inside any depth of calls."""
