"""The models that skillkit knows by name, and the checksums of their files."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skillkit.download import HubFile, has_checksum, size_of

ADAPTER = Path(__file__).with_name("adapter.gguf")  # for the built-in model; see benchmarks/adapter
CARD = "skillkit.tuned"  # in the metadata of a tuned model's file: what it learned
MAX_HEADER = 2**24  # bytes before the weights in a GGUF file


@dataclass(frozen=True)
class KnownModel:
    file: str  # its name in the cache
    about: str
    checkpoint: list[HubFile]
    # The size and SHA-256 of the weights once converted, whatever header comes before them.
    converted: tuple[int, str]
    ready: HubFile | None = None
    no_thinking: str = ""  # what a reply starts with when the model is not to think first

    @property
    def template(self) -> str:
        chatml = Path(__file__).with_name("chatml.jinja").read_text(encoding="utf-8")
        return f"{{%- set no_thinking = {self.no_thinking!r} -%}}\n{chatml}"

    def is_copy(self, path: Path) -> bool:
        known = [self.converted, *([(self.ready.size, self.ready.sha256)] if self.ready else [])]
        return any(
            size_of(path) - size < MAX_HEADER and has_checksum(path, size, sha256)
            for size, sha256 in known
        )


smollm3 = partial(HubFile, "HuggingFaceTB/SmolLM3-3B", "a07cc9a04f16550a088caea529712d1d335b0ac1")
smollm2 = partial(
    HubFile, "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674"
)
BUILT_IN = KnownModel(
    "SmolLM3-3B.gguf",
    "SmolLM3-3B (Apache-2.0), a download of 1.9 GB (6.2 GB if the hub refuses the ready file)",
    [
        smollm3(
            "config.json", 1915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"
        ),
        smollm3(
            "tokenizer.json",
            17208819,
            "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
        ),
        smollm3(
            "model-00001-of-00002.safetensors",
            4966315264,
            "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
        ),
        smollm3(
            "model-00002-of-00002.safetensors",
            1183919744,
            "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        ),
    ],
    converted=(1861591040, "a2093c5c19421618110bc575eb867bfc9ad1be882dd87f76898e676ba85347ad"),
    ready=HubFile(
        "ggml-org/SmolLM3-3B-GGUF",
        "4965cb60b150737b68a0408c36aeefb65078f894",
        "SmolLM3-Q4_K_M.gguf",
        1915305312,
        "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e",
    ),
    no_thinking="<think>\n\n</think>\n",
)
SMALL = KnownModel(
    "SmolLM2-1.7B-Instruct-1.gguf",
    "SmolLM2-1.7B-Instruct (Apache-2.0), a download of 3.4 GB that becomes a file of 1.0 GB",
    [
        smollm2(
            "config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"
        ),
        smollm2(
            "tokenizer.json",
            2104556,
            "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        ),
        smollm2(
            "model.safetensors",
            3422777952,
            "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
        ),
    ],
    converted=(1013325824, "94e94fb983d119f7345e5e3d2902d8b8de04872894175f305b8297feefe34968"),
)
KNOWN = {"local": BUILT_IN, "local:smollm3": BUILT_IN, "local:smollm2": SMALL}
