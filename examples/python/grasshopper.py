"""psm in Grasshopper, for a Python 3 Script component of Rhino 8. It is untried: nobody has run it in Rhino.

Give the component an input `path` for the program, an input named after each param that you want to set, and the
outputs `meshes`, `names` and `reports`. Grasshopper runs it again whenever an input changes.
"""

import psm
import Rhino
from System.Drawing import Color

inputs = globals()
program = psm.compile(str(inputs["path"]))
given = {one.NickName for one in inputs["ghenv"].Component.Params.Input}
params = {name: inputs[name] for name in program.params if name in given and inputs[name] is not None}
model = program.run(params=params)

scale = Rhino.RhinoMath.UnitScale(Rhino.UnitSystem.Meters, Rhino.RhinoDoc.ActiveDoc.ModelUnitSystem)
meshes, names = [], []
for part in model.meshes(up="z"):
    mesh = Rhino.Geometry.Mesh()
    for x, y, z in (part.vertices * scale).tolist():
        mesh.Vertices.Add(x, y, z)
    for a, b, c in part.triangles.tolist():
        mesh.Faces.AddFace(a, b, c)
    # Rhino shades smoothly across a vertex that faces share.
    mesh.Unweld(0.5, True)
    red, green, blue, alpha = (round(255 * share) for share in part.color)
    mesh.VertexColors.CreateMonotoneMesh(Color.FromArgb(alpha, red, green, blue))
    meshes.append(mesh)
    names.append(part.name)

reports = [f"{name}: {report.sum:g}" for name, report in model.reports.items()]
