"""Prints what OpenUSD composes from each random stage that is named, as `describeRandom` words it."""

import json
import os, signal, sys
os.environ['PXR_WORK_THREAD_LIMIT'] = '1'
from pxr import Usd
warm = Usd.Stage.CreateInMemory()
warm.DefinePrim('/a').GetPrimStack()


def describe(prim):
    ids = dict.fromkeys(str(spec.attributes["id"].default) for spec in prim.GetPrimStack())
    value = f"{prim.GetAttribute('t').Get(4):.3f}" if prim.HasAttribute("t") else "-"
    targets = prim.GetRelationship("to").GetTargets() if prim.HasRelationship("to") else []
    return " ".join([str(prim.GetPath()), ",".join(ids), value, ",".join(map(str, targets))]).strip()


for path in sys.argv[1:]:
    if os.fork() == 0:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.15)
        stage = Usd.Stage.Open(path)
        prims = stage.Traverse(Usd.TraverseInstanceProxies())
        print(json.dumps([describe(prim) for prim in prims]), flush=True)
        os._exit(0)
    if os.wait()[1] != 0:
        print("null", flush=True)
