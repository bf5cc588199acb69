"""psm in Blender. Run this in the Text Editor, press N in the 3D view, and choose a program on the tab "psm".

Each param becomes a control there, and the collection "psm" is built again whenever one changes.
"""

import bpy
import psm

program = None


def load(scene, context):
    global program
    program = psm.compile(bpy.path.abspath(scene.psm_file))
    controls = {name: made for name, param in program.params.items() if (made := control(param))}
    if hasattr(bpy.types.Scene, "psm"):
        earlier = bpy.types.PropertyGroup.bl_rna_get_subclass_py("PsmParams")
        del bpy.types.Scene.psm
        bpy.utils.unregister_class(earlier)
    params = type("PsmParams", (bpy.types.PropertyGroup,), {"__annotations__": controls})
    bpy.utils.register_class(params)
    bpy.types.Scene.psm = bpy.props.PointerProperty(type=params)
    rebuild(scene.psm, context)


def control(param):
    """None for an array, or if the default is worked out from other params."""
    common = {"name": param.name, "description": param.doc or "", "default": param.value, "update": rebuild}
    limits = dict(zip(("min", "max"), param.range or ()))
    if param.value is None:
        return None
    if param.type == "String" and param.options:
        return bpy.props.EnumProperty(items=[(option, option, "") for option in param.options], **common)
    if param.type == "double":
        return bpy.props.FloatProperty(subtype="ANGLE" if param.is_angle else "NONE", **limits, **common)
    kinds = {"int": bpy.props.IntProperty, "boolean": bpy.props.BoolProperty, "String": bpy.props.StringProperty}
    return kinds[param.type](**limits, **common) if param.type in kinds else None


def rebuild(controls, context):
    params = {name: getattr(controls, name) for name in controls.__annotations__ if controls.is_property_set(name)}
    for name, value in params.items():
        # Blender's single precision can pass the end of a range.
        if limits := program.params[name].range:
            params[name] = min(max(value, limits[0]), limits[1])
    parts = program.run(params=params).meshes(up="z")

    collection = bpy.data.collections.get("psm") or bpy.data.collections.new("psm")
    if "psm" not in context.scene.collection.children:
        context.scene.collection.children.link(collection)
    bpy.data.batch_remove([old.data for old in collection.objects if old.type == "MESH"])
    for part in parts:
        mesh = bpy.data.meshes.new(part.name)
        mesh.vertices.add(len(part.vertices))
        mesh.vertices.foreach_set("co", part.vertices.astype("f4").ravel())
        mesh.loops.add(part.triangles.size)
        mesh.loops.foreach_set("vertex_index", part.triangles.astype("i4").ravel())
        mesh.polygons.add(len(part.triangles))
        mesh.polygons.foreach_set("loop_start", range(0, part.triangles.size, 3))
        mesh.update()
        mesh.shade_flat()
        mesh.materials.append(material(part))
        collection.objects.link(bpy.data.objects.new(part.name, mesh))


def material(part):
    """One that exists is kept, with your changes to it."""
    name = f"{part.material or part.name} #{bytes(round(255 * share) for share in part.color).hex()}"
    if name not in bpy.data.materials:
        made, linear = bpy.data.materials.new(name), [share**2.2 for share in part.color[:3]]
        made.diffuse_color = (*linear, part.color[3])
        if made.node_tree is None:
            made.use_nodes = True
        shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        shader.inputs["Base Color"].default_value = (*linear, 1)
        shader.inputs["Alpha"].default_value = part.color[3]
    return bpy.data.materials[name]


class PSM_PT_params(bpy.types.Panel):
    bl_label = bl_category = "psm"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context):
        self.layout.prop(context.scene, "psm_file")
        for name in context.scene.psm.__annotations__ if program else ():
            self.layout.prop(context.scene.psm, name)


bpy.types.Scene.psm_file = bpy.props.StringProperty(name="Program", subtype="FILE_PATH", update=load)
bpy.utils.register_class(PSM_PT_params)
if bpy.context.scene.psm_file:
    load(bpy.context.scene, bpy.context)
