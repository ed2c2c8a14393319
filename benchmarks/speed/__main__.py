import argparse
import os
import resource
import tempfile

import django


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "TENFOLD_DATA_DIR": folder,
            "TENFOLD_RATE_LIMITS": "off",
            "DJANGO_SETTINGS_MODULE": "benchmarks.speed.settings",
            # Playwright keeps an event loop on this thread, which Django takes for async code.
            "DJANGO_ALLOW_ASYNC_UNSAFE": "true",
        }
        parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
        parser.add_argument("parts", nargs="*", help="all, unless some are named")
        parser.add_argument("--database", default="", help="an empty PostgreSQL database, as a URL")
        parser.add_argument("--workers", type=int, default=1)
        parser.add_argument("--tables", type=int, help="in the crowd, if not 100")
        options = parser.parse_args()
        # Never the operator's own database, which DATABASE_URL may name.
        os.environ["DATABASE_URL"] = options.database
        os.environ.pop("TENFOLD_URL", None)
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
        django.setup()

        from benchmarks.speed.parts import PARTS, run

        if unknown := set(options.parts) - set(PARTS):
            parser.error(f"There is no part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
        run(options.parts or list(PARTS), options.workers, options.tables)


main()
