"""An entry point as object code: its kernels, linked behind one C function and optimised once."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock

from simcli.jit.compiler import blocks
from simcli.jit.compiler.frontend import lowering_context
from simcli.jit.compiler.kernels import declare
from simcli.jit.compiler.lowering import Library
from simcli.jit.fingerprint import Reached
from simcli.jit.machine import ENTRY, Target
from simcli.jit.signature import Signature, size_of

_NUMBAS_OWN = ("numba", "NRT_", "Py", "_Py")
"""How the names begin of the functions that exist only while Numba is loaded."""

# After Ctrl-C a thread may still be inside LLVM, which the exit must not pull down around it.
atexit.register(llvm.ffi.lib._lock.__enter__)


def object_code(
    kernels: dict[FunctionType, Reached], signature: Signature, target: Target
) -> bytes:
    """The entry point is the last of `kernels`."""
    with global_compiler_lock, _no_collections():
        *_, entry = declare(kernels)
        body = entry.lowered(tuple(map(blocks.type_of, signature.parameters.values())))
        module = _link(_c_function(body, signature))
        machine = target.machine()
        _optimise(module, machine)
        needed = [function.name for function in module.functions if function.is_declaration]
        if missing := [name for name in needed if name.startswith(_NUMBAS_OWN)]:
            raise TypeError(f"{body.fndesc.qualname} cannot run without Numba: it needs {missing}")
        return bytes(machine.emit_object(module))


@contextmanager
def _no_collections() -> Iterator[None]:
    """Numba makes millions of objects, and would spend much of its time looking for cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This files them as old. The next collection of young objects would search them all.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def _c_function(body: compiler.CompileResult, signature: Signature) -> Library:
    context = lowering_context()
    library = context.codegen().create_library(ENTRY)
    module = library.create_ir_module(ENTRY)
    parameters = list(
        zip(signature.parameters.values(), body.signature.args, signature.by_value(), strict=True)
    )
    passed = [
        context.get_data_type(of) if number else blocks.ADDRESS for _, of, number in parameters
    ]
    function = ir.Function(module, ir.FunctionType(blocks.STATUS, [*passed, blocks.ADDRESS]), ENTRY)
    builder = ir.IRBuilder(function.append_basic_block())

    arguments = []
    for (kind, of, number), argument in zip(parameters, function.args, strict=False):
        if number:
            arguments.append(context.get_data_as_value(builder, of, argument))
        else:
            argument.attributes.dereferenceable, argument.attributes.align = size_of(kind), 8
            arguments.append(blocks.read(context, builder, kind, of, argument))
    status, result = context.call_internal_no_propagate(
        builder, body.fndesc, body.signature, arguments
    )
    with builder.if_then(status.is_error, likely=False):
        builder.ret(blocks.STATUS(1))
    promised = blocks.type_of(signature.result)
    result = context.cast(builder, result, body.signature.return_type, promised)
    blocks.write(context, builder, promised, result, function.args[-1])
    builder.ret(blocks.STATUS(0))

    library.add_ir_module(module)
    library.add_linking_library(body.library)
    return library


def _link(library: Library) -> llvm.ModuleRef:
    """A few at a time, since each link looks through all that is there already."""
    own, numbas = library.all_modules()
    parts = [_joined(own[first : first + 16]) for first in range(0, len(own), 16)]
    # Numba's come last: of those, LLVM takes only what is called for by then.
    whole = _joined([*parts, *numbas])
    for symbol in (*whole.functions, *whole.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"
    whole.verify()
    return whole


def _joined(modules: list[llvm.ModuleRef]) -> llvm.ModuleRef:
    whole = modules[0].clone()
    for module in modules[1:]:
        whole.link_in(module, preserve=True)
    return whole


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    """At level 2: level 3 takes longer, and the kernels gain nothing by it."""
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization, options.slp_vectorization = True, False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
