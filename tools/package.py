"""Makes the plugin's zip. Needs only the standard library."""

import argparse
import configparser
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_SHIPPED = (
    *("__init__.py", "plugin.py", "LICENSE", "README.md", "CHANGELOG.md", "requirements.lock"),
    *("core/**/*.py", "ui/**/*.py", "resources/**/*.*"),
)


def package(folder: Path, repository: str | None = None, email: str | None = None) -> Path:
    metadata = (ROOT / "metadata.txt").read_text("utf-8")
    if repository:
        metadata += (
            f"repository={repository}\nhomepage={repository}\ntracker={repository.rstrip('/')}/issues\n"
        )
    if email:
        metadata += f"email={email}\n"
    parsed = configparser.ConfigParser(interpolation=None)
    parsed.read_string(metadata)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"streettext-{parsed['general']['version']}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            zipfile.ZipInfo.from_file(ROOT / "metadata.txt", "streettext/metadata.txt"), metadata
        )
        for file in sorted(file for pattern in _SHIPPED for file in ROOT.glob(pattern)):
            archive.write(file, f"streettext/{file.relative_to(ROOT).as_posix()}")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repository", help="the public address of the source")
    parser.add_argument("--email", help="the contact that the plugin repository asks for")
    arguments = parser.parse_args()
    print(package(ROOT / "dist", arguments.repository, arguments.email))
    if not (arguments.repository and arguments.email):
        print("It installs from the zip. To publish it, give REPOSITORY=… and EMAIL=… too.")


if __name__ == "__main__":
    main()
