"""`tuner devices`."""

import json
from typing import Annotated

import typer

from tuner.cli import options
from tuner.errors import InputError
from tuner.values.device import Device, Survey


def run(
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="List the devices of this Dask scheduler's workers.")
    ] = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """List this machine's devices, each with its --device URI and its --target name."""
    found = _survey(cluster)
    rows = [
        {
            "device": str(d),
            "name": d.model,
            "arch": d.arch,
            "compute_units": d.compute_units,
            "target": _target(d),
        }
        for d in found.devices
    ]
    faults = [fault for _, fault in found.faults]
    if as_json:
        print(json.dumps({"devices": rows, "faults": faults}, indent=2))
        return
    for device in found.devices:
        print(
            f"{device}  {device.description}  -> {_target(device) or 'no shipped target for ' + device.arch}"
        )
    for fault in faults:
        print(f"A GPU is present but cannot be used: {fault}")
    if not faults and not any(device.is_gpu for device in found.devices):
        print("No GPU was found. `--target auto` estimates for mi300x.")


def _survey(cluster: str | None) -> Survey:
    if cluster is None:
        from tuner.toolchain.devices import survey

        return survey()
    from tuner.workers.cluster import ClusterWorkers

    workers = ClusterWorkers(cluster, cache_bytes=0)
    workers.close()
    return workers.survey()


def _target(device: Device) -> str:
    from tuner.toolchain.devices import target_of

    try:
        return target_of(device).name
    except InputError:
        return ""
