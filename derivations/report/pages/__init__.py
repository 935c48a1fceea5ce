"""A derivation's page in each format. They share their wording, and differ only in markup."""

from .as_markdown import markdown

__all__ = ["markdown"]
