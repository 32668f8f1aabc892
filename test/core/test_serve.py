import json
import subprocess
import sys
from pathlib import Path

import streettext

ROOT = Path(streettext.__file__).parent


def converse(requests, before=""):
    """The last reply to each request."""
    script = f"import core.serve\n{before}\ncore.serve.serve()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as process:
        for number, request in enumerate(requests):
            print(json.dumps({"id": number, **request}, default=str), file=process.stdin, flush=True)
        replies = {}
        while len(replies) < len(requests):
            if "progress" not in (reply := json.loads(process.stdout.readline())):
                replies[reply["id"]] = reply
    assert process.returncode == 0  # It left because its input closed.
    return [replies[number] for number in range(len(requests))]


def test_a_newer_request_supersedes_an_older_one_in_its_lane(read_street):
    asked = [
        {"call": "search", "lane": "search", "values": {"survey": read_street, "query": "sushi"[:typed]}}
        for typed in range(1, 6)
    ]
    *earlier, last, info = converse([*asked, {"call": "info", "values": {"survey": read_street}}])
    assert any(reply.get("superseded") for reply in earlier)
    assert last["result"][0]["text"] == "SUSHI"
    assert info["result"]["captures"] == 3


def test_errors_are_answers_too():
    missing, unknown = converse(
        [{"call": "info", "values": {"survey": "é.gpkg"}}, {"call": "exit", "values": {}}]
    )
    assert (missing["kind"], unknown["kind"]) == ("StreetTextError", "UsageError")
    assert "é.gpkg" in missing["error"]


def test_what_a_library_prints_stays_out_of_the_replies():
    noisy = "import os; core.serve.call = lambda *_: [print('noise'), os.write(1, b'noise')] and 7"
    assert converse([{"call": "any", "values": {}}], noisy)[0]["result"] == 7
