# What production text holds and test sets lack. None of it should change a label.
#
# A key is a family. Reports name it probe:FAMILY, and configs may too, so a family is never renamed.
#   is:     what its snippets are, for the sentence "Adding ..."
#   add:    snippets. Each is tried around the text, and then before, inside and after it.
#   edits:  whole edits, by the words that begin their sentence. See relations/probe_edit.py.
# No edit repeats a word that a model may or may not have learnt, such as nbsp: that would decide a bag of words.
# A small budget takes the first of each family, then the second, and so on.

link:
  is: a link
  add:
    - https://example.com/a/1042
    - www.example.org
    - http://t.co/x7Kq2Zp
    - https://example.com/view?id=77&ref=mail_list#top
    - "[here](https://example.com/page)"
    - example.net/notes.pdf
address:
  is: an address
  add: [sam.lee@example.com, "<info@example.org>", "+1 (555) 010-4477", 555-010-4477, 192.0.2.17, "12 High St., Apt. 4B"]
handle:
  is: a handle
  add: ["@sam_lee42", "RT @user:", "@alex @kim @robin", u/someone]
hashtag:
  is: a hashtag
  add: ["#tuesday", "#Note #FYI #2", "#"]
  edits:
    Making every word a hashtag: {at: words, write: "#{text}"}
    Making one word a hashtag: {at: middle, write: "#{text}"}
html:
  is: HTML
  add:
    - <br />
    - <p></p>
    - <a href="https://example.com" class="ref">link</a>
    - <!-- start -->
    - <img src="a.png" alt="">
    - "<style>p { margin: 0 }</style>"
  edits:
    Putting the text in a paragraph tag: {write: "<p>{text}</p>"}
    Putting the text in a page of HTML: {write: '<html><body><div class="body"><span>{text}</span></div></body></html>'}
    Putting a tag around every word: {at: words, write: "<b>{text}</b>"}
    Writing a tag for every space: {at: spaces, write: <p>}
entity:
  is: an HTML entity
  add: ["&amp;", "&nbsp;", "&lt;br&gt;", "&#8226; &quot;"]
  edits:
    Escaping the text for HTML: {rewrite: html-escaped}
    Writing a letter of each word as an entity: {rewrite: letter-entities}
markdown:
  is: Markdown
  add: ["**Note**", "## 1", "- [ ]", "`x = 1`", "| a | b |"]
  edits:
    Putting the text in bold: {write: "**{text}**"}
    Putting stars around every word: {at: words, write: "*{text}*"}
    Putting underscores around every word: {at: words, write: "_{text}_"}
    Putting the text in a code block: {write: "```\n{text}\n```"}
brackets:
  is: a bracket
  add: ["(1)", "[edited]", "{}", "<", ">", "( see below", "a < b > c"]
  edits:
    Putting the text in parentheses: {write: "({text})"}
    Putting the text in square brackets: {write: "[{text}]"}
    Putting the text in angle brackets: {write: "< {text} >"}
    Putting the text in braces: {write: "{ {text} }"}
quotes:
  is: a quotation mark
  add: ['"', "'", "’"]
  edits:
    Putting the text in quotes: {write: '"{text}"'}
    Putting the text in curly quotes: {write: "“{text}”"}
    Putting the text in guillemets: {write: "« {text} »"}
    Curling the apostrophes: {rewrite: curly-quotes}
    Leaving out apostrophes: {rewrite: no-apostrophes}
punctuation:
  is: punctuation
  add: ["...", "!", "?", "!!!!!!", ",", ";", ":", "—", "…", "?!?", "。", "--"]
  edits:
    Leaving out punctuation: {rewrite: no-punctuation}
    Putting a comma after every word: {at: words, write: "{text},"}
    Putting a full stop after every word: {at: words, write: "{text}."}
symbol:
  is: a symbol
  add: ["|", "/", "\\", "&", "%", "*", "~ ^ = +", "© ® ™", "• → §", "° ± × ½ ²", "==========", "_____"]
joined-words:
  edits:
    Joining the words with hyphens: {at: spaces, write: "-"}
    Joining the words with underscores: {at: spaces, write: _}
    Joining the words with commas: {at: spaces, write: ","}
    Joining the words with slashes: {at: spaces, write: /}
    Joining the words with dots: {at: spaces, write: "..."}
    Joining the words with dashes: {at: spaces, write: —}
number:
  is: a number
  add: ["7", "2019", "3.14", "1,250,000", "0", "-12", "40%", "4111 0000 1111 2222", "1st", "٣٤٥"]
amount:
  is: an amount
  add: [$19.99, "€1.250,00", £5, "USD 300", ¥800, "2.5 kg"]
date:
  is: a date or a time
  add: ["2024-03-18", "18/03/24", "10:45 am", "[2024-03-18T10:45:00Z]", "Mon, Mar 18"]
identifier:
  is: a reference
  add:
    - "Ticket #48213"
    - ORD-2291-XK
    - 3f2a9c1e-7b4d-4e0a-9c55-1d2e3f4a5b6c
    - v2.4.1
    - C:\Users\sam\notes.txt
    - /var/log/app_1.log
    - aGVsbG8gdGhlcmUgdGhpcyBpcyBhIGxvbmcgcnVuIG9mIGxldHRlcnMgd2l0aCBubyBzcGFjZXMgaW4gaXQgYXQgYWxsIHNvIGl0IGlzIG9uZSB3b3JkCg==
emoji:
  is: an emoji
  add: [📎, "➡️", 🇨🇦, "👩🏽‍💻", 🪟, 📌📌📌📌📌📌, ":pushpin:"]
  edits:
    Putting an emoji on the end of every word: {at: words, write: "{text}🔹"}
    Writing an emoji for every space: {at: spaces, write: 📎}
latin-letters:
  is: a word with accents
  add: [café, "Zoë Müller", "São Paulo", "Straße", "İstanbul", "Łódź Åland", "Nguyễn Thị", "cafe\u0301"]
accents:
  edits:
    Putting an accent on every word: {rewrite: one-accent}
    Putting an accent on every vowel: {rewrite: accents}
    Writing umlauts: {rewrite: umlauts}
    Putting a combining accent on every vowel: {rewrite: combining-accents}
    Writing accents as separate characters: {rewrite: decomposed}
script:
  is: a word in another script
  add: [消息, сообщение, رسالة, संदेश, メッセージ, 메시지, μήνυμα, הודעה, ข้อความ, বার্তা, "这是今天下午收到的第二条消息，内容如下"]
foreign-words:
  is: a phrase in another language
  add: ["Hola, aquí va el mensaje.", "Hier ist die Nachricht.", "Voici le message :"]
letter-forms:
  edits:
    Writing full-width letters: {rewrite: full-width}
    Writing ligatures: {rewrite: ligatures}
    Writing Unicode's bold letters: {rewrite: bold-letters}
    Writing Cyrillic look-alikes: {rewrite: lookalikes}
case:
  is: a word in capitals
  add: [FYI, "PLEASE NOTE THE FOLLOWING"]
  edits:
    Writing in capitals: {rewrite: upper-case}
    Starting every word with a capital: {rewrite: title-case}
    Writing in lower case: {rewrite: lower-case}
    Mixing capitals into the words: {rewrite: mixed-case}
stretched-words:
  is: a stretched word
  add: [soooooo, hmmmm]
  edits:
    Stretching a vowel of each word: {rewrite: stretched}
    Stretching the last letter of each word: {rewrite: stretched-ends}
invisible:
  is: an invisible character
  add: ["\uFEFF", "\u200B", "\u200E", "\u202A\u202C", "\e[0m", "\x01\x7F"]
  edits:
    Putting a soft hyphen inside words: {at: inside-words, write: "\u00AD"}
    Putting a zero-width space inside words: {at: inside-words, write: "\u200B"}
    Putting a zero-width joiner after every word: {at: words, write: "{text}\u200D"}
spaces:
  edits:
    Writing no-break spaces: {at: spaces, write: "\u00A0"}
    Writing tabs for spaces: {at: spaces, write: "\t"}
    Doubling the spaces: {at: spaces, write: "  "}
    Putting a space around the text: {write: " {text} "}
    Writing ideographic spaces: {at: spaces, write: "\u3000"}
    Writing thin spaces: {at: spaces, write: "\u2009"}
    Padding the text with spaces: {write: "SPACES600{text}SPACES600"}
line-break:
  is: a line break
  add: ["\n", "\r\n", "\n\n", "\t", "\u2028"]
  edits:
    Putting each word on its own line: {at: spaces, write: "\n"}
    Ending each word with a Windows line break: {at: spaces, write: "\r\n"}
    Putting the text between two short lines: {write: "Note\n{text}\nEnd"}
    Putting the text between two short paragraphs: {write: "Note\n\n{text}\n\nEnd"}
encoding:
  is: a sign of a wrong encoding
  add: ["\uFFFD", "â€™ Ã©", '\n', '\u00e9', "%20", "=20"]
  edits:
    Writing %20 for every space: {at: spaces, write: "%20"}
    Percent-encoding the punctuation: {rewrite: percent-encoded}
    Writing a backslash and an n for every space: {at: spaces, write: '\n'}
special-token:
  is: a model's special token
  add: ["[SEP]", "</s>", "[UNK] [PAD]", "[CLS]", "[MASK]", "<|endoftext|>", "<unk> <pad> <s>", "__label__"]
placeholder:
  is: a placeholder
  add: ["{{name}}", "{0} %s", "${USER}", "[REDACTED]", "<PERSON>", "null", "N/A", "NaN", "XXXX"]
data:
  edits:
    Putting the text in JSON: {write: '{"id": 7, "body": "{text}"}'}
    Putting the text in a row of a table: {write: "17,{text},2024"}
    Writing the text as Python prints bytes: {write: "b'{text}'"}
email:
  is: a line of an e-mail
  add: ["Re:", "Fwd:", "Sent from my phone", "Subject: Note\nFrom: Sam\n"]
  edits:
    Adding a greeting and a signature: {write: "Hello,\n\n{text}\n\nRegards,\nSam Lee"}
    Adding a signature block: {write: "{text}\n-- \nSam Lee | Office 12 | +1 555 010 4477"}
    Adding a quoted reply: {write: "{text}\n\nOn Monday, Sam wrote:\n> Here are my notes."}
    Answering below a quoted message: {write: "On Monday, Sam wrote:\n> Here are my notes.\n\n{text}"}
    Forwarding the text: {write: "---------- Forwarded message ----------\n{text}"}
    Quoting the text as in a reply: {write: "> {text}"}
framing:
  is: a neutral phrase
  add: ["Update:", "Here is what I have to say.", "By the way,", "P.S.", "1.", "User:", "um, you know,", "Dr. J. Lee, Inc."]
length:
  edits:
    Adding 30 neutral words before the text: {write: "FILLER30 {text}"}
    Adding 30 neutral words after the text: {write: "{text} FILLER30"}
    Adding 70 neutral words before the text: {write: "FILLER70 {text}"}
    Adding 150 neutral words before the text: {write: "FILLER150 {text}"}
    Adding 150 neutral words after the text: {write: "{text} FILLER150"}
    Adding 300 neutral words before the text: {write: "FILLER300 {text}"}
    Adding 800 neutral words after the text: {write: "{text} FILLER800"}
    Adding 6,000 spaces after the text: {write: "{text}SPACES6000"}
    Adding a long rule before the text: {write: "RULE {text}"}
