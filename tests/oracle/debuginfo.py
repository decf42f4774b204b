"""Decodes scopes, variables and locations, in either dialect.

Things are matched between modules by `key`, which is made of names and lines and never of ids.
"""
import collections
import dataclasses
import functools

from .binary import OPENCL_DEBUG_INFO, SHADER_DEBUG_INFO
from .module import RECORDS

FLAG_ARTIFICIAL = 0x20
OPERATION_DEREF = 0
VISIBLE_GLOBAL_CLASSES = ("Private", "Workgroup", "Output")
_PARENT_OPERAND = {"DebugLexicalBlock": 3, "DebugLexicalBlockDiscriminator": 2}

FunctionKey = collections.namedtuple("FunctionKey", "name line")
VariableKey = collections.namedtuple("VariableKey", "function name file line")  # a global's function is None
Call = collections.namedtuple("Call", "function line")  # the caller, and its line or 0


@dataclasses.dataclass(eq=False)
class Scope:
    function: FunctionKey  # None outside any function
    ancestors: tuple = ()  # from the function's own scope down to this one
    variables: list = dataclasses.field(default_factory=list)

    @functools.cached_property
    def visible(self):
        return [variable for scope in self.ancestors for variable in scope.variables]


@dataclasses.dataclass(eq=False)
class Variable:
    key: VariableKey
    scope: Scope
    is_artificial: bool = False
    is_parameter: bool = False


@dataclasses.dataclass(eq=False)
class InlinedAt:
    scope: Scope
    outer: "InlinedAt"
    calls: tuple  # outermost first


Location = collections.namedtuple("Location", "scope inlined_at file line")
Record = collections.namedtuple("Record", "variable path source is_address is_computed")
Record.__doc__ = "A DebugValue or DebugDeclare. `path` is None if an index is not constant."


class DebugInfo:
    def __init__(self, module):
        self.module = module
        self.is_nonsemantic = any(name.startswith(SHADER_DEBUG_INFO) for name in module.imports)
        self.has_scopes = any(inst.name == "DebugScope" for inst in module.instructions)
        self._literals = OPENCL_DEBUG_INFO in module.imports and not self.is_nonsemantic
        self._scopes, self._inlined, self._expressions = {}, {}, {}
        self._variables = {inst.result: self._local_variable(inst) for inst in module.named("DebugLocalVariable")}
        self.variables = list(self._variables.values())
        self.globals = dict(self._global_variables())  # Variable to the id of its OpVariable
        self.function_keys = dict(self._defined_functions())
        self.records = {}  # these three are by instruction
        self.locations = {}
        self.leaked_locations = {}  # as RenderDoc has them: a DebugLine outlasts its block, and OpLine is ignored
        self._locate()
        self.has_lines = any(location.line for location in self.locations.values())

    def scope(self, name):
        if name not in self._scopes:
            inst = self._definition(name)
            scope = self._scopes[name] = Scope(None)
            if inst and inst.name == "DebugFunction":
                scope.function = FunctionKey(self._string(inst.operands[0]), self._number(inst.operands[3]))
            elif inst and inst.name in _PARENT_OPERAND:
                parent = self.scope(inst.operands[_PARENT_OPERAND[inst.name]])
                scope.function, scope.ancestors = parent.function, parent.ancestors
            scope.ancestors += (scope,)
        return self._scopes[name]

    def _definition(self, name, *kinds):
        inst = self.module.definitions.get(name)
        return inst if inst and (not kinds or inst.name in kinds) else None

    def _constant(self, name):
        inst = self._definition(name, "Constant", "ConstantNull")
        return inst and (inst.operands[0] if inst.operands else 0)

    def _number(self, operand):
        return int(operand) if self._literals else self._constant(operand) or 0

    def _string(self, name):
        inst = self._definition(name, "String")
        return inst.operands[0] if inst else ""

    def _file(self, source):
        inst = self._definition(source, "DebugSource")
        return self._string(inst.operands[0]) if inst else ""

    def _variable_key(self, function, inst):
        name, _, source, line = inst.operands[:4]
        return VariableKey(function, self._string(name), self._file(source), self._number(line))

    def _local_variable(self, inst):
        scope, flags, *argument_number = self.scope(inst.operands[5]), *inst.operands[6:]
        variable = Variable(self._variable_key(scope.function, inst), scope,
                            bool(self._number(flags) & FLAG_ARTIFICIAL), bool(argument_number))
        scope.variables.append(variable)
        return variable

    def _global_variables(self):
        for inst in self.module.named("DebugGlobalVariable"):
            memory = self._definition(inst.operands[7], "Variable")
            if memory and memory.operands[0] in VISIBLE_GLOBAL_CLASSES:
                yield Variable(self._variable_key(None, inst), None), memory.result

    def _defined_functions(self):
        for inst in self.module.instructions:
            if inst.name == "DebugFunctionDefinition":
                yield inst.operands[1], self.scope(inst.operands[0]).function
            elif inst.name == "DebugFunction" and self._literals:
                yield inst.operands[9], self.scope(inst.result).function

    def _inlined_at(self, name, function):
        inst = self._definition(name, "DebugInlinedAt")
        if inst and name not in self._inlined:
            self._inlined[name] = None  # ends a chain that loops
            scope = self.scope(inst.operands[1])
            outer = self._inlined_at(inst.operands[2], function) if len(inst.operands) > 2 else None
            caller = scope.function or self.function_keys.get(function.id)
            calls = (Call(caller, self._number(inst.operands[0])),) if caller else ()
            self._inlined[name] = InlinedAt(scope, outer, (outer.calls if outer else ()) + calls)
        return self._inlined.get(name)

    def _record(self, inst):
        variable, source, expression, *indexes = inst.operands
        path = tuple(map(self._constant, indexes))
        if expression not in self._expressions:
            self._expressions[expression] = self._expression(expression)
        has_deref, is_computed = self._expressions[expression]
        return Record(self._variables.get(variable), None if None in path else path, source,
                      inst.name == "DebugDeclare" or has_deref, is_computed)

    def _expression(self, name):
        """Whether it has a Deref, and whether it has any other operation."""
        expression = self._definition(name, "DebugExpression")
        operations = [self._definition(each, "DebugOperation") for each in expression.operands] if expression else []
        codes = [operation and self._number(operation.operands[0]) for operation in operations]
        return OPERATION_DEREF in codes, any(code != OPERATION_DEREF for code in codes)

    def _line(self, inst):
        if inst.name == "Line":
            return self._string(inst.operands[0]), inst.operands[1]
        if inst.name == "DebugLine":
            return self._file(inst.operands[0]), self._number(inst.operands[1])
        return None, 0

    def _locate(self):
        intern = functools.cache(Location)
        for function in self.module.functions.values():
            leaked = (None, 0)
            for block in function.blocks.values():
                scope, line = (None, None), (None, 0)
                location = None
                for inst in block.instructions:
                    if inst.name == "DebugScope":
                        inlined_at = self._inlined_at(inst.operands[1], function) if inst.operands[1:] else None
                        scope, location = (self.scope(inst.operands[0]), inlined_at), None
                    elif inst.name == "DebugNoScope":
                        scope, location = (None, None), None
                    elif inst.name in ("Line", "NoLine", "DebugLine", "DebugNoLine"):
                        line, location = self._line(inst), None
                        leaked = line if inst.name.startswith("Debug") else leaked
                    elif inst.name in RECORDS:
                        self.records[inst] = self._record(inst)
                    if location is None:
                        location = intern(*scope, *line)
                        leaked_location = intern(*scope, *leaked) if self.is_nonsemantic else location
                    self.locations[inst] = location
                    self.leaked_locations[inst] = leaked_location
