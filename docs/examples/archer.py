"""A whole game for `lamina tune`: an archer holds a gate for two minutes."""
import argparse
import json
import math
import random

parser = argparse.ArgumentParser()
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--set", action="append", default=[])
parser.add_argument("--json", action="store_true")
options = parser.parse_args()

values = {"range": 10, "patience": 0.5, "shield": False}
for setting in options.set:
    key, text = setting.split("=")
    if key not in values:
        parser.error(f"there is no value '{key}'")
    values[key] = json.loads(text)

luck = random.Random(options.seed)
pause = 1 + values["patience"] + 0.5 * values["shield"]
aim = math.exp(-values["range"] / 50) * values["patience"] / (values["patience"] + 0.5)
danger = (0.01 + math.exp(-values["range"] / 5)) * (0.5 if values["shield"] else 1)
hits = sum(luck.random() < aim for _ in range(int(120 / pause)))
wounds = sum(luck.random() < danger for _ in range(120))
print(json.dumps({"hits": hits, "wounds": wounds}))
