"""From a file's bytes to the text that the models read."""

from pauta.convert.converter import Converter
from pauta.convert.draft import Draft
from pauta.convert.finishing import Converted, clean, finish
from pauta.convert.language import detect_language

__all__ = ["Converted", "Converter", "Draft", "clean", "detect_language", "finish"]
