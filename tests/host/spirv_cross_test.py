"""`--reflect` against what `spirv-cross --reflect` reads in the modules of every conformance case."""
import json
import re
import shlex
import shutil
from pathlib import Path
from typing import Any, Iterator

from tests.host.sandbox import HERE, UMBER, Sandbox, main

# The GLSL names of a scalar, and the prefix of its vectors. A bool is stored as a `uint`.
SCALARS = {"bool": ("uint", "u"), "u32": ("uint", "u"), "i32": ("int", "i"), "f32": ("float", ""),
           "f64": ("double", "d"), "f16": ("float16_t", "f16")}
SCALARS |= {f"{s}{bits}": (f"{word}{bits}_t", f"{s}{bits}") for s, word in (("u", "uint"), ("i", "int"))
            for bits in (8, 16, 64)}
GROUPS = {"storage_buffer": "ssbos", "uniform_buffer": "ubos", "push_constants": "push_constants",
          "texture": "separate_images", "combined_texture": "textures", "storage_image": "images",
          "sampler": "separate_samplers", "acceleration_structure": "acceleration_structures",
          "uniform_texel_buffer": "separate_images", "storage_texel_buffer": "images",
          "input_attachment": "subpass_inputs"}
IMAGE_NOUNS = {"texture": "texture", "combined_texture": "sampler", "storage_image": "image",
               "uniform_texel_buffer": "sampler", "storage_texel_buffer": "image", "input_attachment": "subpassInput"}
DIMENSIONS = {"1d": "1D", "2d": "2D", "3d": "3D", "cube": "Cube", "buffer": "Buffer", "attachment": ""}
# SPIRV-Cross's names of the stages, where they are not the first four letters of ours.
MODES = {"tess_control": "tesc", "tess_eval": "tese", "ray_generation": "rgen", "closest_hit": "rchit",
         "any_hit": "rahit", "miss": "rmiss", "intersection": "rint", "callable": "rcall"}
# Debian 12's has no name for these stages, and gives no workgroup size for them.
UNNAMED_STAGES = ("task", "mesh")
# Nor can it parse a module with this extension, which is newer than it is. No other module may fail.
UNREADABLE_EXTENSION = "SPV_KHR_cooperative_matrix"
RUST_KERNEL = "\n#[compute(64)] fn kernel(#[global_id] id: uvec3, xs: &mut [u32]) { xs[id.x] = check(xs[id.x]); }\n"


def runs_of(text: str) -> set[tuple[str, ...]]:
    """The flags of each way in which a case is compiled."""
    runs = set()
    for line in re.findall(r"^//@ (?:run|draw|trace|compile)\b(.*)", re.sub(r"\n//@  +", " ", text), re.M):
        words = shlex.split(line)
        runs.add(tuple(word for flag, value in zip(words, words[1:]) if flag in ("--entry", "--checks", "-D", "-I")
                       for word in (flag, value)))
    return runs or {()}


def glsl_name(types: Any, index: int) -> str:
    it = types[index]
    if it["kind"] == "pointer":
        return "uvec2"
    if it["kind"] == "vector":
        return f"{SCALARS[types[it['element']]['name']][1]}vec{it['count']}"
    if it["kind"] == "matrix":
        prefix, rows = glsl_name(types, it["element"]).split("vec")
        return f"{prefix}mat{it['count']}" + ("" if int(rows) == it["count"] else f"x{rows}")
    return "uint" if it["kind"] == "enum" else SCALARS[it["name"]][0]


def without_arrays(types: Any, index: int) -> tuple[int, list[int]]:
    """The innermost element, and the lengths from the inside out."""
    lengths: list[int] = []
    while types[index]["kind"] in ("array", "slice"):
        lengths.insert(0, types[index].get("count", 0))
        index = types[index]["element"]
    return index, lengths


def image_name(resource: Any) -> str:
    image = resource["image"]
    return "".join([SCALARS[image["texel"]][1], IMAGE_NOUNS[resource["kind"]], DIMENSIONS[image["dimension"]],
                    "MS" * image.get("multisampled", False), "Array" * image["array"]])


def outer_lengths(entry: Any, side: str, varying: Any) -> list[int]:
    """The length of the array that holds a value for each vertex or primitive, if there is one."""
    if not varying.get("arrayed"):
        return []
    if side == "inputs":
        # Reflection does not count the corners of a `#[per_vertex]` input, and every case takes three.
        return [3 if entry["stage"] == "fragment" else entry["input_vertices"]]
    return [entry["output_primitives" if varying.get("rate") == "per_primitive" else "output_vertices"]]


def our_leaves(types: Any, index: int, name: str, offset: int, arrays: tuple[Any, ...]) -> Iterator[Any]:
    """Each number's field, offset, arrays and type. An enum with payloads counts as the place where they start."""
    element, lengths = without_arrays(types, index)
    if lengths:
        arrays += ((lengths, types[index]["stride"]),)
    it = types[element]
    payloads = [variant["payload"] for variant in it.get("variants", []) if "payload" in variant]
    if payloads:
        (start,) = {payload["offset"] for payload in payloads}
        yield offset + start, arrays, "payloads", it["size"] - start
    elif it["kind"] == "struct":
        for field in it["fields"]:
            yield from our_leaves(types, field["type"], field["name"], offset + field["offset"], arrays)
    else:
        yield offset, arrays, name, glsl_name(types, element), it["stride"] if it["kind"] == "matrix" else None


def their_leaves(types: Any, member: Any, offset: int, arrays: tuple[Any, ...]) -> Iterator[Any]:
    if "array" in member:
        arrays += ((member["array"], member["array_stride"]),)
    members = types.get(member["type"], {}).get("members")
    if members is None:
        yield offset, arrays, member["name"], member["type"], member.get("matrix_stride")
    elif [field["name"] for field in members] == ["tag", "words"]:
        words = members[1]
        yield offset + words["offset"], arrays, "payloads", words["array"][0] * words["array_stride"]
    else:
        for field in members:
            yield from their_leaves(types, field, offset + field["offset"], arrays)


class SpirvCross(Sandbox):
    maxDiff = None

    def compare_resource(self, ours: Any, types: Any, theirs: Any, their_types: Any) -> None:
        if ours["kind"] == "storage_buffer":
            self.assertEqual(ours["writable"], not theirs.get("readonly", False))
            self.assertTrue(ours["writable"] or "write" not in ours["access"])
        if ours["kind"] in ("storage_image", "storage_texel_buffer"):
            self.assertEqual("write" in ours["access"], not theirs.get("readonly", False))
            self.assertEqual("read" in ours["access"], not theirs.get("writeonly", False))
            self.assertEqual(ours["image"].get("format", ""), theirs.get("format", "").replace("_", ""))
        if "image" in ours:
            self.assertEqual(image_name(ours), theirs["type"].removesuffix("Shadow"))
        self.assertEqual(ours.get("attachment"), theirs.get("input_attachment_index"))
        self.assertEqual([ours["array"].get("count", 0)] if "array" in ours else [], theirs.get("array", []))
        if "type" in ours:
            wrapper = their_types[theirs["type"]]["members"][0]["name"]
            block = {key: value for key, value in theirs.items() if key != "array"}  # Less any array of buffers.
            self.assertEqual(list(our_leaves(types, ours["type"], wrapper, 0, ())),
                             list(their_leaves(their_types, block, 0, ())), ours["name"])

    def agrees(self, ours: Any, types: Any, theirs: Any, their_types: Any) -> bool:
        try:
            self.compare_resource(ours, types, theirs, their_types)
        except AssertionError:
            return False
        return True

    def compare(self, ours: Any, types: Any, theirs: Any) -> None:
        (entry,) = theirs["entryPoints"]
        is_unnamed = ours["stage"] in UNNAMED_STAGES and entry["mode"] == "???"
        if not is_unnamed:
            self.assertEqual(MODES.get(ours["stage"], ours["stage"][:4]), entry["mode"])
        for axis, ids in enumerate([] if is_unnamed else ours.get("workgroup_size_spec_ids", [])):
            self.assertEqual(bool(ids), entry["workgroup_size_is_spec_constant_id"][axis])
            if not ids:
                self.assertEqual(ours["workgroup_size"][axis], entry["workgroup_size"][axis])

        # Several views may share a binding.
        used: dict[Any, list[Any]] = {}
        for it in ours["resources"]:
            if it["used"]:
                used.setdefault((GROUPS[it["kind"]], it.get("set"), it.get("binding")), []).append(it)
        found: dict[Any, list[Any]] = {}
        for group in set(GROUPS.values()):
            for it in theirs.get(group, []):
                found.setdefault((group, it.get("set"), it.get("binding")), []).append(it)
        self.assertEqual({key: len(views) for key, views in used.items()},
                         {key: len(views) for key, views in found.items()})
        for key, views in used.items():
            for resource in views:
                *others, last = found[key]
                if not any(self.agrees(resource, types, it, theirs.get("types", {})) for it in others):
                    self.compare_resource(resource, types, last, theirs.get("types", {}))

        for side in ("inputs", "outputs"):
            kept = [(it, *without_arrays(types, it["type"])) for it in ours[side]
                    if it["used"] or side == "outputs" or it.get("sampling") == "sample"]
            self.assertEqual({it["location"]: (it["name"], glsl_name(types, element),
                                               lengths + outer_lengths(ours, side, it))
                              for it, element, lengths in kept},
                             {it["location"]: (it["name"], it["type"], it.get("array", []))
                              for it in theirs.get(side, [])})

        constants = {it["id"]: it for it in ours["spec_constants"]}
        for it in theirs.get("specialization_constants", []):
            self.assertEqual(constants[it["id"]]["name"], it["name"])
            if "default_value" in it:
                self.assertAlmostEqual(constants[it["id"]]["default"], it["default_value"], places=5)

    def compare_modules(self, source: Path, flags: tuple[str, ...], change: tuple[str, str] = ("", "")) -> int:
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        flags = tuple(str(source.parent / word) if flags[i - 1] == "-I" else word for i, word in enumerate(flags))
        ours = json.loads(self.call(UMBER, "build", str(source), *flags, "--keep-names", "--out-dir", "out",
                                    "--reflect", "-", may_warn=True).replace(*change))
        entries = {entry["symbol"]: entry for entry in ours["entry_points"]}
        readable = [module for module in out.iterdir() if UNREADABLE_EXTENSION.encode() not in module.read_bytes()]
        for module in readable:
            theirs = json.loads(self.call("spirv-cross", str(module), "--reflect"))
            self.compare(entries.pop(theirs["entryPoints"][0]["name"]), ours["types"], theirs)
        self.assertEqual(list(entries), [entry["symbol"] for entry in ours["entry_points"]
                                         if UNREADABLE_EXTENSION in entry["vulkan"]["spirv_extensions"]])
        return len(readable)

    def test_a_difference_is_noticed(self) -> None:
        ours = json.dumps(self.reflect("scene.umb"))
        theirs = json.loads(self.call("spirv-cross", "out/scene.spv", "--reflect"))
        for old, new in (('"offset": 48', '"offset": 52'), ('"stride": 12', '"stride": 16'), ('"set": 1', '"set": 2'),
                         ('"size": 48', '"size": 64'), ('"turn"', '"spin"'), ('"writable": true', '"writable": false')):
            changed = json.loads(ours.replace(old, new))
            with self.assertRaises(AssertionError, msg=old):
                self.compare(changed["entry_points"][0], changed["types"], theirs)

    def test_a_difference_in_an_image_or_a_stage_is_noticed(self) -> None:
        for case, old, new in (("textures/input_attachments", '"attachment": 2', '"attachment": 1'),
                               ("textures/input_attachments", '"multisampled": true', '"multisampled": false'),
                               ("textures/input_attachments", '"count": 2', '"count": 3'),
                               ("images/texel_buffers", '"uniform_texel_buffer"', '"texture"'),
                               ("images/texel_buffers", '"format": "r32ui"', '"no_format": true'),
                               ("raster/barycentrics", '"arrayed": true', '"arrayed": false'),
                               ("stages/mesh_triangles", '"per_primitive"', '"per_patch"')):
            source = HERE.parent / f"conformance/{case}.umb"
            self.compare_modules(source, ())
            with self.assertRaises(AssertionError, msg=old):
                self.compare_modules(source, (), (old, new))

    def test_agrees_on_every_module(self) -> None:
        cases = [path for folder in ("conformance", "reference", "host")
                 for path in (HERE.parent / folder).rglob("*.umb")
                 if "modules" not in path.relative_to(HERE.parent).parts]
        modules = 0
        for case in sorted(cases):
            text = case.read_text()
            source = case
            if re.search(r"^//@ rust\b", text, re.M):
                source = self.folder / "with_kernel.umb"
                source.write_text(text + RUST_KERNEL)
            for flags in sorted(runs_of(text)):
                with self.subTest(case=str(case), flags=flags):
                    modules += self.compare_modules(source, flags)
        print(f"{modules} modules of {len(cases)} cases")
        self.assertGreater(modules, len(cases))


if __name__ == "__main__":
    main("spirv-cross")
