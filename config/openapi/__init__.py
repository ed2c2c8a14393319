"""The OpenAPI schema: drf-spectacular finds the operations, and pydantic describes the models."""
