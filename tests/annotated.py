"""Made-up annotated notes, and a BERT small enough to train in a test. The default pass knows none of their words."""

import json
import random
import re

NAMES = ["pebble", "acorn", "晓岚"]
SYMPTOMS = ["glimmering", "fizzle wobble", "咕嘟感"]
PHRASES = [
    "beside [{name}|PATIENT] today.",
    "😀 reports [{symptom}|Sign_symptom] today.",
    "denies [{symptom}|Sign_symptom].",
    "uses a [walker|Aid] today",
    "𠮷今日诉[{symptom}|Sign_symptom]。",
    "CT head: putaminal hemorrhage, [bulk 45|Size] today.",
]
LABELS = ("--label", "Size=ich_volume")

NOTE = "😀 reports glimmering today. beside pebble today. denies fizzle wobble. 𠮷今日诉咕嘟感。uses a walker today"
PUBLISHED = NOTE.replace("pebble", "[NAME]")
MENTIONS = [("glimmering", "present"), ("fizzle wobble", "absent"), ("咕嘟感", "present")]
ICH_NOTE = "GCS 15. CT head: putaminal hemorrhage, bulk 45 today."


def parsed(markup):
    """Text and spans, from [words|label]."""
    text, spans = "", []
    for plain, words, label in re.findall(r"([^\[]*)(?:\[(.*?)\|(.*?)\])?", markup):
        text += plain + words
        spans += [{"start": len(text) - len(words), "end": len(text), "label": label}] if label else []
    return {"text": text, "spans": spans}


def notes(count=40):
    chance = random.Random(0)

    def note():
        phrases = chance.choices(PHRASES, k=6)
        return " ".join(each.format(name=chance.choice(NAMES), symptom=chance.choice(SYMPTOMS)) for each in phrases)

    return [{"id": f"n{number}"} | parsed(note()) for number in range(count)]


def write_gold(path, records=None):
    path.write_text("".join(json.dumps(each) + "\n" for each in records or notes()))
    return path


def tiny_bert(folder):
    import torch
    import transformers

    words = re.findall(r"[A-Za-z]+|\d+|\S", " ".join(each["text"] for each in notes()))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*words} - {"pebble", "😀", "𠮷"}), "peb", "##ble"]
    transformers.BertTokenizer({token: n for n, token in enumerate(tokens)}, do_lower_case=False).save_pretrained(
        folder
    )
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    network = transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **size))
    network.embeddings.position_embeddings.weight.data.zero_()
    network.save_pretrained(folder)
    return folder


def tuning_for(kind, folder):
    if kind.endswith("bert"):
        return "--base", tiny_bert(folder / "tiny"), "--learning-rate", 0.01, "--epochs", 15
    return "--epochs", 6


def found_in(out, table, text):
    from support import read_table

    rows = sorted(read_table(out, table), key=lambda row: row["start"])
    return [(text[row["start"] : row["end"]], row["assertion"]) for row in rows]
