"""One function from bytecode to LLVM IR, by the few of Numba's passes that kernels need.

Left to itself, Numba optimises every function and makes machine code of it, and does so again in
each of its callers. Most of its other passes serve reference counts, closures and generators.
"""

import functools
from types import FunctionType

from numba import types
from numba.core import compiler, interpreter, ssa, typed_passes
from numba.core.base import BaseContext
from numba.core.bytecode import ByteCode, FunctionIdentity
from numba.core.ir import FunctionIR
from numba.core.ir_utils import build_definitions, rename_labels
from numba.core.registry import cpu_target
from numba.core.rewrites.static_getitem import RewriteConstGetitems, RewriteConstSetitems
from numba.core.rewrites.static_raise import RewriteConstRaises
from numba.core.targetconfig import ConfigStack

from simcli.jit.compiler.context import Context
from simcli.jit.compiler.lowering import Lowering
from simcli.jit.compiler.rows import Types
from simcli.jit.fingerprint import Inlining


def lower(function: FunctionType, arguments: Types, inline: Inlining) -> compiler.CompileResult:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline == "always"
    context = lowering_context()
    state = compiler.Compiler(
        context.typing_context, context, None, arguments, None, flags, {}
    ).state
    state.metadata["inline"] = inline
    state.func_id = FunctionIdentity.from_function(function)
    state.bc, state.lifted = _without_caches(ByteCode(state.func_id)), ()
    with ConfigStack().enter(flags):
        state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
        _find_constants(state)
        _define(ssa.reconstruct_ssa(state.func_ir))
        typed_passes.NopythonTypeInference().run_pass(state)
        if isinstance(state.return_type, types.Optional):
            raise TypeError(f"{function.__qualname__} returns None only sometimes")
        without_phis = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
        state.func_ir.blocks = rename_labels(without_phis.blocks)
        _define(state.func_ir)
        Lowering().run_pass(state)
        typed_passes.NoPythonBackend().run_pass(state)
    return state.cr


def _without_caches(code: ByteCode) -> ByteCode:
    """Two in three of Python 3.11's instructions are only room for its interpreter's notes."""
    last = None
    for offset, instruction in list(code.table.items()):
        if instruction.opname == "CACHE" and last and not last.is_jump:
            last.next = code.table.pop(offset).next
        else:
            last = instruction
    return code


class _Interpreter(interpreter.Interpreter):
    def post_process(self, peepholes: object, function: FunctionIR) -> FunctionIR:
        """Numba's other peepholes are for dictionaries, `with` and `try`."""
        return interpreter.peep_hole_list_to_tuple(function)


def _find_constants(state: compiler.StateDict) -> None:
    """A tuple's index and an exception have to be known before the types can be."""
    function = state.func_ir
    for kind in (RewriteConstGetitems, RewriteConstSetitems, RewriteConstRaises):
        rewrite = kind(state)
        for label, block in function.blocks.items():
            if rewrite.match(function, block, None, None):
                function.blocks[label] = rewrite.apply()


def _define(function: FunctionIR) -> None:
    function._definitions = build_definitions(function.blocks)


@functools.cache
def lowering_context() -> BaseContext:
    usual = cpu_target.target_context
    usual.refresh()
    return Context(usual)
