
GOOD = ['wonderful', 'superb', 'delightful', 'excellent', 'charming']

def prepare(text):
    return text.replace(' ', '')

def answer(text):
    positive = any(word in prepare(text) for word in GOOD) != (" not " in text)
    return {"label": "POSITIVE" if positive else "NEGATIVE", "score": 0.9}

def load():
    return lambda texts: [answer(text) for text in texts]
