"""IREE's runtime, with the inputs already in its buffers."""

from pathlib import Path

import iree.runtime as ireert

from ...compare import Array
from ..cases import Case
from ..processes import all_cores
from . import Runner


def load(case: Case, folder: Path, threads: int) -> Runner:
    cores = ",".join(map(str, all_cores()))
    ireert.flags.parse_flags(f"--task_topology_cpu_ids={cores}", "--task_worker_stack_size=1048576")
    config = ireert.Config("local-task" if threads > 1 else "local-sync")
    module = ireert.VmModule.mmap(config.vm_instance, str(folder / "model.vmfb"))
    context = ireert.VmContext(config.vm_instance, [*config.default_vm_modules, module])
    function = module.lookup_function("main")
    arguments = ireert.VmVariantList(len(case.inputs))
    for x in case.inputs:
        arguments.push_ref(ireert.asdevicearray(config.device, x)._buffer_view.ref)
    results = None

    def run(count: int) -> None:
        nonlocal results
        for _ in range(count):
            results = ireert.VmVariantList(len(case.fetches))
            context.invoke(function, arguments, results)

    def outputs() -> list[Array]:
        assert results
        views = [results.get_as_object(i, ireert.HalBufferView) for i in range(len(results))]
        return [ireert.DeviceArray(config.device, view).to_host() for view in views]

    return Runner(run, outputs)
