"""The configuration: a value is fixed, a list is searched, a setting left out gets a default.

Its sections are plain dataclasses, which stages and readers take as they are. Only `parse` needs
Pydantic, whose import would otherwise slow every job and every prediction.
"""
