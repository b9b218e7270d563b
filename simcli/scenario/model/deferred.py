"""Tables and arrays of them, whose validators are built only when one is needed.

To build them all takes longer than a short run's physics, and most files use few.
"""

from typing import Annotated, TypeAlias, TypeVar, get_args

from pydantic import GetCoreSchemaHandler, GetPydanticSchema, TypeAdapter, ValidationInfo
from pydantic_core import CoreSchema, core_schema

from simcli.scenario.model.values import Table

T = TypeVar("T", bound=Table)


def _on_demand(table: type[Table], handler: GetCoreSchemaHandler) -> CoreSchema:
    def validate(value: object, info: ValidationInfo) -> Table:
        return table.model_validate(value, context=info.context)

    array = list[table]  # type: ignore[valid-type]
    late = GetPydanticSchema(
        lambda *_: core_schema.with_info_plain_validator_function(validate),
        # Only within an array is a table given as a link to its definition.
        lambda _, describe: describe(TypeAdapter(array).core_schema)["items"],
    )
    return handler.generate_schema(Annotated[table, late])


def _each_on_demand(array: type[object], handler: GetCoreSchemaHandler) -> CoreSchema:
    item = _on_demand(get_args(array)[0], handler)
    return core_schema.tuple_schema([item], variadic_item_index=0)


Section: TypeAlias = Annotated[T, GetPydanticSchema(_on_demand)]
"""One table. Its default needs a validator of its own, which then serves for both."""
Tables: TypeAlias = Annotated[tuple[T, ...], GetPydanticSchema(_each_on_demand)]
