"""Writes a Llama with seeded random weights. It talks nonsense, but takes real work, and needs no download."""

import string
import sys

import gguf
import numpy as np

WIDTH, HEADS, LAYERS = 256, 4, 4
SPECIAL = {"<unk>": gguf.TokenType.UNKNOWN, "<s>": gguf.TokenType.CONTROL, "</s>": gguf.TokenType.CONTROL}
BYTES = {f"<0x{byte:02X}>": gguf.TokenType.BYTE for byte in range(256)}
TOKENS = SPECIAL | BYTES | dict.fromkeys(f"▁{string.ascii_lowercase}", gguf.TokenType.NORMAL)
random = np.random.default_rng(1)


def weights(rows, columns):
    return random.normal(scale=0.05, size=(rows, columns)).astype(np.float32)


model = gguf.GGUFWriter(sys.argv[1], "llama")
model.add_context_length(4096)
model.add_embedding_length(WIDTH)
model.add_feed_forward_length(WIDTH)
model.add_block_count(LAYERS)
model.add_head_count(HEADS)
model.add_layer_norm_rms_eps(1e-5)
model.add_tokenizer_model("llama")
model.add_token_list(list(TOKENS))
model.add_token_types(list(TOKENS.values()))
model.add_token_scores([0.0] * len(TOKENS))

output = weights(len(TOKENS), WIDTH)
output[: len(SPECIAL) + len(BYTES)] = 0  # so it writes only letters, and never stops by itself
model.add_tensor("token_embd.weight", weights(len(TOKENS), WIDTH))
model.add_tensor("output.weight", output)
model.add_tensor("output_norm.weight", np.ones(WIDTH, np.float32))
for layer in range(LAYERS):
    for name in ("attn_norm", "ffn_norm"):
        model.add_tensor(f"blk.{layer}.{name}.weight", np.ones(WIDTH, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        model.add_tensor(f"blk.{layer}.{name}.weight", weights(WIDTH, WIDTH))
model.write_header_to_file()
model.write_kv_data_to_file()
model.write_tensors_to_file()
model.close()
