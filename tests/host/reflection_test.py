"""`--reflect`, and the names of variants in `umber run`."""
import json
import re
import shutil
from typing import Any

from tests.host.sandbox import HERE, Sandbox, main

# How each target declares a slot of each kind.
PLACES = {
    "glsl": {"texture_unit": r"binding = {index}\) uniform sampler2D {symbol};",
             "uniform_block": r"binding = {index}, std140\) uniform {symbol}\n"},
    "glsl-vulkan": {"binding": r"set = {space}, binding = {index}\b.* {symbol}[;\n]"},
    "hlsl": {"register_t": r" {symbol} : register\(t{index}, space{space}\)",
             "register_b": r" {symbol} : register\(b{index}, space{space}\)"},
    "msl": {"texture": r" {symbol} \[\[texture\({index}\)\]\]", "buffer": r" {symbol} \[\[buffer\({index}\)\]\]"},
}


def by_name(items: Any) -> dict[str, Any]:
    return {item["name"]: item for item in items}


def keys_of(value: Any) -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item)}
    if isinstance(value, dict):
        return set(value) | keys_of([item for key, item in value.items() if key != "value"])
    return set()


class Reflection(Sandbox):
    maxDiff = None

    def assert_holds(self, found: Any, pinned: Any, path: str) -> None:
        """Keys may be added within a version, but nothing else may change."""
        if isinstance(pinned, dict):
            for key, value in pinned.items():
                self.assertIn(key, found, path)
                self.assert_holds(found[key], value, f"{path}.{key}")
        elif isinstance(pinned, list):
            self.assertEqual(len(found), len(pinned), path)
            for index, value in enumerate(pinned):
                self.assert_holds(found[index], value, f"{path}[{index}]")
        else:
            self.assertEqual((type(found), found), (type(pinned), pinned), path)

    def test_version_1_stays_as_it_is(self) -> None:
        self.assert_holds(self.reflect("lit.umb"), json.loads((HERE / "lit.v1.json").read_text()), "")

    def test_the_manual_names_every_key(self) -> None:
        manual = set(re.findall(r"\w+", " ".join(re.findall("`.*?`", (HERE / "../../docs/reflection.md").read_text()))))
        found = [self.reflect("lit.umb"), self.reflect("lit.umb", "--entry", "fs", "--target", "glsl"),
                 self.reflect("linked.umb")]
        self.assertEqual(keys_of(found) - manual, set())

    def test_access_is_what_the_code_does(self) -> None:
        (self.folder / "a.umb").write_text("""
            #[option] const MORE: bool = false;
            #[inline(never)] fn put(to: &mut [uvec2], value: u32) { to[value].y = value; }
            #[compute(1)]
            fn f(read: &mut u32, write: &mut [uvec2], both: &mut u32, counter: &Atomic<u32>, peek: &Atomic<u32>,
                 length: &[u32], size: Image2d<R32f>, image: Image2d<R32f>, optional: &mut u32) {
                put(write, *read + length.len() + size.size().x + peek.load());
                *both += counter.fetch_add(1) + image.load(uvec2(0)).x as u32;
                if MORE { *optional = 1; }
            }""")
        wanted = {"read": "read", "write": "write", "both": "read_write", "counter": "read_write", "peek": "read",
                  "length": "none", "size": "none", "image": "read", "optional": "none"}
        for flags in (["-O"], ["-O0"], ["--checks=safe"], ["-DMORE"]):
            resources = by_name(self.reflect("a.umb", *flags)["entry_points"][0]["resources"])
            has_more = flags == ["-DMORE"]
            self.assertEqual({name: item["access"] for name, item in resources.items()},
                             wanted | ({"optional": "write"} if has_more else {}))
            self.assertEqual([name for name, item in resources.items() if not item["used"]],
                             [] if has_more else ["optional"])

    def test_pointers_lead_to_their_targets(self) -> None:
        found = self.reflect("linked.umb")
        types, (entry,) = found["types"], found["entry_points"]
        resources = by_name(entry["resources"])
        tree = {field["name"]: types[field["type"]] for field in types[resources["tree"]["type"]]["fields"]}
        self.assertEqual({name: (it["kind"], it["size"], it.get("stride")) for name, it in tree.items()},
                         {"root": ("pointer", 8, 40), "points": ("pointer", 8, 16), "packed": ("pointer", 8, 12),
                          "kinds": ("pointer", 8, 4), "opaque": ("pointer", 8, None)})
        children = types[types[tree["root"]["pointee"]]["fields"][1]["type"]]
        self.assertIs(types[children["element"]], tree["root"])
        self.assertEqual(by_name(found["constants"])["NO_NODE"]["value"], 2**32 + 2)
        self.assertEqual([(it["binding"], it["aliased"], it["coherent"]) for it in entry["resources"][1:]],
                         [(0, True, True)] * 2)
        self.assertEqual(entry["vulkan"]["features"], ["bufferDeviceAddress"])

    def test_run_gives_pointers_by_name(self) -> None:
        run = ["run", "linked.umb", "--set=nodes=1,&nodes+1,&nodes@80,None, 2,null,null,None, 3,null,null,None"]
        for device in ("vulkan", "cpu"):
            self.assertEqual(
                self.umber(*run, "--set=tree.root=&nodes", "--device", device, "--print=found", "--print=nodes"),
                "found = &nodes+2\nnodes = [\n"
                "    Node { value: 1, children: [&nodes+2, &nodes+1], tree: None },\n"
                "    Node { value: 2, children: [null, null], tree: None },\n"
                "    Node { value: 4, children: [null, null], tree: None },\n]\n")
        for setting, words in (("tree.root=&nodes+4", "byte 160 of `nodes`, which has only 120"),
                               ("tree.kinds=&kinds", "the buffer `kinds`, to which a pointer leads, was not given"),
                               ("tree.kinds=&tree", "`tree`, which is no storage buffer"),
                               ("tree.kinds=&nodes+x", "is not a pointer")):
            self.assertIn(words, self.umber(*run, "--set=tree.root=&nodes", "--set", setting, status=2))

    def test_options_have_the_values_that_were_given(self) -> None:
        found = self.reflect("lit.umb", "-DQUALITY=Quality::High", "-DLIMIT=None", "-DWIDTH=4")
        self.assertEqual({item["name"]: item["value"] for item in found["options"]},
                         {"QUALITY": "High", "LIMIT": "None", "WIDTH": 4})
        entry = by_name(found["entry_points"])["clear"]
        self.assertEqual((entry["workgroup_size"], entry["spec_constants"]), ([4, 2, 1], []))

    def test_an_extension_is_listed_until_it_is_core(self) -> None:
        for version, extensions in (("1.1", ["VK_KHR_8bit_storage"]), ("1.2", [])):
            found = self.reflect("lit.umb", "--entry", "clear", "--target-env", f"vulkan{version}")
            vulkan = found["entry_points"][0]["vulkan"]
            self.assertEqual((vulkan["version"], vulkan["extensions"]), (version, extensions))
            self.assertIn("storageBuffer8BitAccess", vulkan["features"])

    def test_slots_are_where_the_text_declares_them(self) -> None:
        for target, places in PLACES.items():
            for entry, name, index in (("fs", "material.albedo", 5), ("vs", "camera", 6)):
                build = ["build", "lit.umb", "--entry", entry, "--target", target, "--slot", f"{name}={index}"]
                text = self.umber(*build, "-o", "-", "--reflect", "a.json", "--host-rust", "a.rs")
                found = json.loads((self.folder / "a.json").read_text())
                self.assertEqual(found["target"], target)
                resources = by_name(found["entry_points"][0]["resources"])
                (slot,) = resources[name]["slots"]
                self.assertEqual(slot["index"], index)
                self.assertRegex(text, places[slot["kind"]].format(**slot))
                self.assertIn(f"SLOTS: [u32; 1] = [{index}]", (self.folder / "a.rs").read_text())

    def test_the_same_bytes_come_from_any_folder(self) -> None:
        (self.folder / "other").mkdir()
        shutil.copy(self.folder / "names.umb", self.folder / "other")
        for flag in ("--reflect", "--host-cpp", "--host-rust"):
            self.assertEqual(self.umber("build", "names.umb", flag, "-"),
                             self.umber("build", str(self.folder / "other/names.umb"), flag, "-"))

    def test_any_name_gives_valid_json(self) -> None:
        self.assertEqual(self.reflect("text.uir")["entry_points"][0]["name"], 'e"\\\n??/é')

    def test_a_failure_writes_nothing(self) -> None:
        self.assertIn("one input", self.umber("build", "lit.umb", "scene.umb", "--reflect", "a.json", status=2))
        self.assertIn("--host-name", self.umber("build", "lit.umb", "--host-name", "a", status=2))
        self.assertIn("input", self.umber("build", "lit.umb", "--reflect", "a.json", "--host-cpp", "lit.umb", status=2))
        self.umber("build", "lit.umb", "--reflect", "a.json", "--host-rust", "a.json", status=2)
        self.umber("build", "lit.umb", "--reflect", "a.json", "-DWIDTH=true", status=1)
        self.assertEqual([*self.folder.glob("*.json"), *self.folder.glob("*.spv")], [])

    def test_run_knows_every_variant_by_name(self) -> None:
        (self.folder / "a.umb").write_text("""
            pub enum Mode { Add = 3, Off }
            pub enum Shape { Empty, Dot, Disc(Mode) }
            pub struct Data { modes: [Mode; 3], shapes: [Shape; 2] }
            #[compute(1)]
            fn f(data: &mut Data) { if let Mode::Off = data.modes[0] { data.shapes[0] = Shape::Dot; } }""")
        run = ["run", "a.umb", "--device", "cpu", "--print", "data"]
        self.assertEqual(self.umber(*run, "--set", "data=Off, Mode::Add, 9, Empty, Disc(Off)"),
                         "data = Data { modes: [Off, Add, Mode::9], shapes: [Dot, Disc(Off)] }\n")
        self.assertIn("`Add`, `Off`", self.umber(*run, "--set", "data.modes[0]=On", status=2))


if __name__ == "__main__":
    main()
