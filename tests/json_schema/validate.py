"""Checks that the jsonschema package, given gamekit's JSON Schema, takes the same files as the loader.

Usage: validate.py PROGRAM, where PROGRAM is built from samples.cpp.
"""

import json
import subprocess
import sys

from jsonschema import Draft7Validator


def disagreements(suite):
    Draft7Validator.check_schema(suite["schema"])
    validator = Draft7Validator(suite["schema"])
    for sample in suite["samples"]:
        error = next(validator.iter_errors(sample["file"]), None)
        if bool(error) != bool(sample["refusal"]):
            yield (
                f"{json.dumps(sample['file'])}\n"
                f"  the loader: {sample['refusal'] or 'loads'}\n"
                f"  the validator: {error.message if error else 'valid'}"
            )


def main():
    suites = json.loads(subprocess.run([sys.argv[1]], check=True, stdout=subprocess.PIPE).stdout)
    problems = []
    for name, suite in suites.items():
        refused = sum(1 for sample in suite["samples"] if sample["refusal"])
        print(f"{name}: {len(suite['samples']) - refused} files load and {refused} are refused")
        if refused in (0, len(suite["samples"])):
            problems.append(f"{name}: some files must load, and some must be refused")
        problems += disagreements(suite)
    return "\n".join(problems) or 0


if __name__ == "__main__":
    sys.exit(main())
