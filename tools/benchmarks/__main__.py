import ast
import sys
from importlib import import_module
from pathlib import Path

import typer


def _summaries() -> dict[str, str]:
    """Read rather than imported, since some benchmarks import slow libraries."""
    modules = {path.stem: ast.parse(path.read_text()) for path in sorted(Path(__file__).parent.glob("*.py"))}
    return {
        name.replace("_", "-"): (ast.get_docstring(module) or "").partition("\n")[0]
        for name, module in modules.items()
        if any(isinstance(node, ast.FunctionDef) and node.name == "main" for node in module.body)
    }


if __name__ == "__main__":
    summaries = _summaries()
    if len(sys.argv) < 2 or sys.argv[1] not in summaries:
        sys.exit("Usage: tools/bench NAME [--help]\n" + "\n".join(f"  {n:12} {s}" for n, s in summaries.items()))
    typer.run(import_module(f"tools.benchmarks.{sys.argv.pop(1).replace('-', '_')}").main)
