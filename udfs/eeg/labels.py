"""How devices spell electrodes, references, other signals and units. All in upper case."""

import re

# Rows of the 10-10 system, from the back of the head (negative) to the front.
ROWS = {
    "N": 5,
    "FP": 4,
    "AF": 3,
    "F": 2,
    "FC": 1,
    "FT": 1,
    "C": 0,
    "T": 0,
    "CP": -1,
    "TP": -1,
    "P": -2,
    "PO": -3,
    "O": -4,
    "I": -5,
}
OLD_NAMES = {"T3": "T7", "T4": "T8", "T5": "P7", "T6": "P8", "T1": "FT9", "T2": "FT10"}
TEN_TWENTY = "FP1 FP2 F7 F3 FZ F4 F8 T7 C3 CZ C4 T8 P7 P3 PZ P4 P8 O1 O2".split()  # noqa: SIM905

_ELECTRODE = rf"(?:{'|'.join(ROWS)})(?:Z|10|[1-9])"
ELECTRODE = re.compile(r"([A-Z]+?)(Z|\d+)")
# "EEG FP1-REF", "Fp1.", "C3:A2", "C4M1", "POL T1", "FP1-F7", "T8-P8-1". What follows the first electrode is a second
# electrode or a reference. "C3P" and "F12" are other places.
DERIVATION = re.compile(
    rf"(?:(?:EEG|POL)[\W_]*)?(?P<first>{_ELECTRODE})"
    rf"(?:[\W_]*(?P<second>{_ELECTRODE})(?![A-Z\d])|[AM][12]|REF|(?![A-Z\d]))"
)
# A cap that is numbered by letter has a C3 and an F4 too, but none of these.
UNMISTAKABLE = re.compile(r"FP\d|.*Z")

NOT_EEG = re.compile(
    r"E[CK]G|EOG|EMG|ERG|EXG|PHOT|ANNOT|STATUS|TRIG|MARK|EVENT|STIM|RESP|FLOW|THOR|CHEST|ABD|SNOR|NASAL|THERM|^TEMP\b"
    r"|S[AP]O2|CO2|PLETH|PULSE|OXI|CHIN|BURSTS|SUPPR|GYR|COUNTER|BATTERY|心电|肌电|眼电|呼吸|血氧|闪光"
    r"|(?<![A-Z])(?:[LR]OC|[LR][UL]C|IBI|DC|HR|PR|BP|GSR|EDA|PPG|ACC[A-Z]*|LEG|POS|POSITION|VNS|AUX|STI|OSAT|MIC)(?![A-Z])"
    r"|\$|^[-.]+\d*$"
)

# Keys are case-folded, which turns the micro sign into mu. "¦ìv" is GBK's "μV", read as Latin-1.
MICROVOLTS = {
    "": 1.0,
    "uv": 1.0,
    "μv": 1.0,
    "¦ìv": 1.0,
    "nv": 1e-3,
    "mv": 1e3,
    "millivol": 1e3,
    "v": 1e6,
    "volt": 1e6,
    "volts": 1e6,
}
OTHER_UNITS = re.compile(r"%|bpm|deg|°|mmhg|cmh2o|bool|ohm|hz|^m?g$|^m?s$|^[^v]*/")
