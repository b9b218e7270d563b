"""A builder of LLVM IR that leaves out instructions which only give a value another name."""

from llvmlite import ir


class Builder(ir.IRBuilder):
    def bitcast(self, value: ir.Value, to: ir.Type, name: str = "") -> ir.Value:
        """Only llvmlite tells pointers apart by type. LLVM has one type for all."""
        if value.type.is_pointer and to.is_pointer:
            return ir.FormattedConstant(to, value.get_reference())
        return super().bitcast(value, to, name)

    def extract_value(self, whole: ir.Value, place: int | list[int], name: str = "") -> ir.Value:
        """A member that was just put in is taken as it was given."""
        source = whole
        while isinstance(source, ir.InsertValue) and len(source.indices) == 1:
            if source.indices[0] == place:
                return source.value
            source = source.aggregate
        members = getattr(source, "constant", None)
        if isinstance(members, list | tuple) and isinstance(place, int):
            return members[place]
        return super().extract_value(whole, place, name)


def on_stack(builder: ir.IRBuilder, of: ir.Type, first: ir.Value | None = None) -> ir.Value:
    with builder.goto_entry_block():
        slot = builder.alloca(of)
    if first is not None:
        builder.store(first, slot)
    return slot
