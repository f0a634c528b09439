"""A vision network of the transformers library."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.errors import InputError
from tangentlab.prepare.photos.network import Describer, Photo

AS_DATA = {"local_files_only": True, "trust_remote_code": False}


def load(file: Path) -> Describer:
    """file: any in the network's folder."""
    import torch

    try:
        network, processor = _parts(file.parent)
        blank = processor(Image.new("RGB", (256, 256)), return_tensors="pt").pixel_values
    except Exception as error:  # each architecture has its own for what it cannot load
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise InputError(
            f"{file.parent} cannot be loaded ({cause}). Give a vision network that transformers "
            "knows: code that comes with the weights is never run."
        ) from None

    def describe(photo: Photo) -> NDArray[Any]:
        """The whole photograph, where the processor would cut off its edges."""
        whole = Image.fromarray(photo).resize(blank.shape[:1:-1], Image.Resampling.BICUBIC)
        pixels = processor(whole, do_resize=False, do_center_crop=False, return_tensors="pt")
        with torch.inference_mode(), _one_thread(torch):
            return _pooled(network(pixel_values=pixels.pixel_values).last_hidden_state[0].numpy())

    return describe


def _parts(folder: Path) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    network, loading = transformers.AutoModel.from_pretrained(
        folder, use_safetensors=True, dtype="float32", output_loading_info=True, **AS_DATA
    )
    # What is missing would be drawn at random. The pooler's output is not used.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise ValueError(f"it lacks weights such as {missing[0]}")
    processor = transformers.AutoImageProcessor.from_pretrained(folder, backend="pil", **AS_DATA)
    return getattr(network, "vision_model", network).eval(), processor


def _pooled(states: NDArray[Any]) -> NDArray[Any]:
    """Of feature maps, their means. Of tokens, the first beside the mean of the others."""
    if states.ndim == 3:
        return states.mean(axis=(1, 2))
    return np.concatenate([states[0], states[1:].mean(axis=0)])


@contextmanager
def _one_thread(torch: Any) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
