"""Real transformers models, small enough to make in a test."""

import torch
import transformers

import toy

LABELS = ["negative", "positive"]
TEXTS = [text for text, _ in toy.REVIEWS[:12]] + ["film", "the film was boring " * 3, "the hotel was superb " * 50]


def save_tiny(folder, family="Bert", head="ForSequenceClassification", labels=LABELS, layers=1, **options):
    """A small model with random weights, and a tokenizer that states no length limit."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "was", ".", *toy.THINGS, *toy.GOOD, *toy.BAD]
    tokenizer = transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)}, **options)
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=16,
        embedding_size=16,
        hidden_dim=16,
        max_position_embeddings=32,
        initializer_range=0.5,
        pad_token_id=0,
        id2label=dict(enumerate(labels)),
    )
    torch.manual_seed(0)
    getattr(transformers, f"{family}{head}")(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
