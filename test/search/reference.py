"""What the Go encoder is compared with. Each line of input is a request in JSON, and gets one line in answer."""

import json
import sys
import time
from collections.abc import Callable

Answerer = Callable[[object], object]


def sentence_transformers(name: str) -> Answerer:
    """Answers a text with its token ids and its vector."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    return lambda text: {
        "ids": model.tokenize([text])["input_ids"][0].tolist(),
        "vector": model.encode(text, normalize_embeddings=True).tolist(),
    }


def onnxruntime(name: str) -> Answerer:
    """Answers token ids with their mean state, and the seconds that the model alone took on one thread."""
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(name, "onnx/model.onnx"), options, providers=["CPUExecutionProvider"])

    def answer(ids: object) -> object:
        batch = numpy.array([ids], dtype=numpy.int64)
        inputs = {"input_ids": batch, "attention_mask": numpy.ones_like(batch), "token_type_ids": numpy.zeros_like(batch)}
        began = time.perf_counter()
        states = session.run(None, inputs)[0]
        return {"seconds": time.perf_counter() - began, "vector": states[0].mean(axis=0).tolist()}

    return answer


if __name__ == "__main__":
    answerer = {"sentence-transformers": sentence_transformers, "onnxruntime": onnxruntime}[sys.argv[1]](sys.argv[2])
    for line in sys.stdin.buffer:
        print(json.dumps(answerer(json.loads(line))), flush=True)
