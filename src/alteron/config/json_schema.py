"""The JSON Schema of alteron.yaml, for editors. Rules that span several keys are left to the config classes."""

import json
from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import BeforeValidatorFunctionSchema, ModelSchema

from alteron.config.policy import Config, SearchSettings, as_list
from alteron.config.schema import Text

SCHEMA_FILE = "alteron.schema.json"


class _AsWritten(GenerateJsonSchema):
    """A schema generator that describes what a user may write, which is wider than the types that it is read into."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        """Describe a section without its docstring, and let it be empty."""
        described = super().model_schema(schema)
        described.pop("description", None)  # a class's docstring is for developers
        return described | {"type": ["object", "null"]}

    def function_before_schema(self, schema: BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """Describe each shorthand too: an integer for a `Text`, a switch for `search`, one value for a list."""
        if schema["function"]["function"] == SearchSettings.shorthand:
            return {"anyOf": [{"type": "boolean"}, super().function_before_schema(schema)]}
        if schema["function"]["function"] is as_list:
            listed = super().function_before_schema(schema)
            return {"anyOf": [listed["items"], listed]}
        if schema["function"]["function"] is get_args(Text)[1].func:
            return {"type": ["string", "integer"]}
        return super().function_before_schema(schema)

    def field_title_should_be_set(self, schema: Any) -> bool:
        """Give no field a title, which would only repeat its key."""
        return False


def config_schema() -> str:
    """Return the JSON Schema of alteron.yaml, as the text of alteron.schema.json."""
    heading = {"$schema": _AsWritten.schema_dialect, "title": "alteron.yaml"}
    return json.dumps(heading | Config.model_json_schema(schema_generator=_AsWritten) | heading, indent=2) + "\n"
