"""The kinds of admission. To add one, write NAME.py and NAME.toml beside this file and list it here.

A kind's `write(chart, turn)` fills one chart; `turn` counts its earlier admissions in that language.
"""

from . import encephalitis, fever, general, ich

KINDS = {"ich": ich.write, "encephalitis": encephalitis.write, "fever": fever.write, "general": general.write}
ROTA = ("ich", "general", "ich", "encephalitis", "fever", "ich", "general", "ich", "encephalitis", "fever")
