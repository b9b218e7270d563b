"""From Numba's IR to LLVM's, without what serves reference counts, exceptions and debuggers.

LLVM would remove all that again, but writing and removing it is half the work.
"""

from collections import Counter

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, lowering, typed_passes
from numba.core.base import BaseContext
from numba.core.compiler import CompileResult
from numba.core.funcdesc import FunctionDescriptor
from numba.core.ir import Assign, Block, Expr, StaticSetItem, Stmt, Var
from numba.core.typing import Signature

from simcli.jit.compiler.builder import Builder, on_stack
from simcli.jit.compiler.rows import RowsType, Values


class Library(codegen.CPUCodeLibrary):
    """Only collects one function's IR, and notes the libraries that it calls into."""

    def __init__(self, maker: codegen.Codegen, name: str) -> None:
        codegen.CodeLibrary.__init__(self, maker, name)
        self.called: list[codegen.CodeLibrary] = []
        self.modules: list[llvm.ModuleRef] = []
        self.can_fail = True

    def add_linking_library(self, library: codegen.CodeLibrary) -> None:
        self.called.append(library)

    def add_ir_module(self, module: ir.Module) -> None:
        self.modules.append(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def finalize(self) -> None:
        self._finalized = True

    def all_modules(self) -> tuple[list[llvm.ModuleRef], list[llvm.ModuleRef]]:
        """Its own and those of all that it calls, directly or not: ours, and then Numba's."""
        libraries = [self]
        ours: list[llvm.ModuleRef] = []
        numbas: list[llvm.ModuleRef] = []
        for library in libraries:
            if isinstance(library, Library):
                ours += library.modules
                libraries += [new for new in dict.fromkeys(library.called) if new not in libraries]
            else:
                numbas.append(library._get_module_for_linking())
        return ours, numbas


class _Lower(lowering.Lower):
    """Blocks must come in topological order, so that a variable is assigned before it is read."""

    def init(self) -> None:
        statements = (statement for block in self.blocks.values() for statement in block.body)
        self._assignments = Counter(s.target.name for s in statements if isinstance(s, Assign))
        self._values: dict[str, ir.Value] = {}
        """Of the variables that are assigned once. The others have a slot on the stack."""

    def setup_function(self, description: FunctionDescriptor) -> None:
        super().setup_function(description)
        if self.metadata["inline"] == "never":
            # Not after parsing: llvmlite 0.45 would then give the attribute to the result.
            self.function.attributes.add("noinline")
        self.builder = Builder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)

    def post_lower(self) -> None:
        ends = (block.terminator for block in self.function.blocks)
        statuses = (end.return_value for end in ends if isinstance(end, ir.Ret))
        self.library.can_fail = any(status != cgutils.int32_t(0) for status in statuses)

    def lower_block(self, block: Block) -> None:
        for statement in block.body:
            self.loc = statement.loc
            try:
                self._lower_statement(statement)
            except Exception as error:
                error.add_note(f"In the kernel at {self.loc}")
                raise

    def _lower_statement(self, statement: Stmt) -> None:
        """Numba would first spell it out for a debugger, and take any table for a tuple."""
        if isinstance(statement, Assign):
            name = statement.target.name
            self.storevar(self.lower_assign(self.typeof(name), statement), name)
        elif isinstance(statement, StaticSetItem) and self._is_table(statement.target):
            signature = self.fndesc.calltypes[statement]
            self.lower_setitem(statement.target, statement.index_var, statement.value, signature)
        else:
            self.lower_inst(statement)

    def lower_expr(self, result: types.Type, expression: Expr) -> ir.Value:
        is_item = expression.op == "static_getitem" and expression.index_var is not None
        if is_item and self._is_table(expression.value):
            operands = expression.value, expression.index_var, self.fndesc.calltypes[expression]
            return self.lower_getitem(result, expression, *operands)
        return super().lower_expr(result, expression)

    def lower_binop(self, result: types.Type, expression: Expr, operation: object) -> ir.Value:
        """Numba would first try each operand as a constant."""
        signature = self.fndesc.calltypes[expression]
        operands = map(self._cast_var, (expression.lhs, expression.rhs), signature.args)
        typing = self.context.typing_context
        function = typing.resolve_value_type(operation)
        exact = function.get_call_type(typing, signature.args, {})
        value = self.context.get_function(function, exact)(self.builder, tuple(operands))
        return self.context.cast(self.builder, value, signature.return_type, result)

    def _is_table(self, variable: Var) -> bool:
        return isinstance(self.typeof(variable.name), RowsType | types.Array)

    def storevar(self, value: ir.Value, name: str, argidx: int | None = None) -> None:
        if self._assignments[name] == 1:
            self._values[name] = value
        else:
            self.builder.store(value, self._slot(name))

    def loadvar(self, name: str) -> ir.Value:
        if self._assignments[name] == 1:
            return self._values[name]
        return self.builder.load(self._slot(name))

    def _slot(self, name: str) -> ir.Value:
        if name not in self.varmap:
            self.varmap[name] = on_stack(
                self.builder, self.context.get_value_type(self.typeof(name))
            )
        return self.varmap[name]


class Lowering(typed_passes.NativeLowering):
    lowering_class = _Lower


def fail_if(context: BaseContext, builder: ir.IRBuilder, failed: ir.Value) -> None:
    """Python learns only that a kernel raised, and not what."""
    with builder.if_then(failed, likely=False):
        context.call_conv.return_exc(builder)


def call(
    callee: CompileResult,
    context: BaseContext,
    builder: ir.IRBuilder,
    signature: Signature,
    values: Values,
) -> ir.Value:
    """By Numba's convention, a function takes room for its result and for an exception first."""
    context.add_linking_libs([callee.library])
    function = context.declare_function(builder.module, callee.fndesc)
    room = on_stack(builder, function.args[0].type.pointee)
    arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
    status = builder.call(function, [room, builder.function.args[1], *arguments])
    if callee.library.can_fail:
        fail_if(context, builder, cgutils.is_not_null(builder, status))
    if signature.return_type == types.none:
        return context.get_dummy_value()
    return context.get_returned_value(builder, signature.return_type, builder.load(room))
