"""Writes SavedModels as text. Their init op gives the variables their values, so they need no checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xlac_dev.graphdef.graph import FLOAT, Dims, Graph
from xlac_dev.graphdef.writer import to_text


@dataclass
class SavedModel(Graph):
    signatures: list[str] = field(default_factory=list)
    assignments: list[str] = field(default_factory=list)

    def variable(self, name: str, shape: Sequence[int], values: Sequence[float]) -> str:
        handle = self.named(name, "VarHandleOp", dtype=FLOAT, shape=Dims(shape), shared_name=name)
        self.assignments.append(self.node("AssignVariableOp", handle, self.constant(FLOAT, shape, values), dtype=FLOAT))
        return handle

    def read(self, variable: str) -> str:
        return self.node("ReadVariableOp", variable, dtype=FLOAT)

    def sign(self, key: str, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
        def describe(name: str) -> str:
            shape = next(node for node in self.nodes if node.name == name).attributes.get("shape")
            dims = " ".join(f"dim {{ size: {size} }}" for size in shape.shape) if isinstance(shape, Dims) else None
            return f'name: "{name}:0"' + ("" if dims is None else f" tensor_shape {{ {dims} }}")

        tensors = [
            f'{kind} {{ key: "{own}" value {{ {describe(name)} }} }}'
            for kind, names in (("inputs", inputs), ("outputs", outputs))
            for own, name in names.items()
        ]
        self.signatures.append(f'signature_def {{ key: "{key}" value {{ {" ".join(tensors)} }} }}')

    def write(self, folder: Path) -> None:
        init = self.named("init", "NoOp", *(f"^{assignment}" for assignment in self.assignments))
        self.sign("__saved_model_init_op", {}, {"__saved_model_init_op": init})
        folder.mkdir()
        lines = ["meta_graphs { graph_def {", to_text(self), "}", *self.signatures, "}"]
        (folder / "saved_model.pbtxt").write_text("\n".join(lines).replace('"init:0"', '"init"'))
