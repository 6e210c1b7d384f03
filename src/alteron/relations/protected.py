"""What counts as an address, an identifier, a placeholder, markup or code, which no relation may edit."""

import regex

# Chinese, Japanese and Thai put no spaces between words, so one can end anywhere.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"

# The scan stays linear in the text, because each branch starts at a fixed character or at the start of a run, and
# stops where the same branch could start again.
_ADDRESSES = r"""
      (?i: [a-z][a-z0-9+-]{0,20}+:// | www\. | mailto: ) [^\s<>，。、；！？（）「」]+    # URL
    | (?<![.%+-]) [\w.%+-]++ (?:'[\w.-]++)? @ [\w-]++ (?:\.[\w-]+)+                  # e-mail address
    | (?<![\w-][./]|-) (?:                                                           # host or file, with its path
          (?:[\w-]++[./])+ (?<=\.) (?: (?i:com|org|net|edu|gov|io) | \p{Ll}{2,}+(?=/\w)
            | uk|de|fr|ru|jp|cn|kr|tr|nl|br|ca|au|eu|info|dev
            | py|[jt]sx?|java|css|sql|sh|json|ya?ml|toml|xml|ini|md|log|csv|txt|pdf|docx?|xlsx?|exe|zip|html?
            | png|jpe?g|gif )
        | \d{1,3}(?:\.\d{1,3}){3} | localhost
      ) (?!\w) (?::\d++)*+ (?:/[^\s<>]*)?
    | (?<![^\s("';>]) (?: (?:~|\.\.?)? (?:/[\w.-]++){2,} | (?:~|\.\.?)? /\.?[a-z][\w.-]++   # path
                        | (?:[A-Za-z]:|\\\\\w++) (?: \\[\w.-]++ (?:(?:\ [\w()]++){1,2}(?=\\))? )++ )
    | @\w++ (?:[.@-]\w++)*+ | \#\w++ (?:-\w++)*+ (?!;) | [@\#]\p{L}[\p{L}\p{M}]*+    # handle, hashtag
    | (?<!/) [ru]/\w{3,}+ | \$[A-Z]{2,}+ (?!\w)                                      # Reddit name, ticker
"""
_IDENTIFIERS = r"""
      (?=\w*_) \w++ | [a-z]{2,}+ [A-Z] (?:[a-z]{2}|[A-Z]{2}) \w*+                    # snake_case, camelCase
    | (?<!\.) (?: [A-Za-z]\w*+ (?:\.[A-Za-z]\w*+)*+ \(\) | [a-z]\w*+ \([a-z]\w{3,}+\) # call
                | [A-Za-z]\w*+ (?:\.[A-Za-z]\w*+)++ \( [^()\n]{1,200}+ \)
                | [a-z]\w++ \.[a-z]\w++ (?:\.[A-Za-z]\w++)++                         # dotted name
                | (?: v\d++(?:\.\d++)++ | \d++(?:\.\d++){2}(?=-[a-z]) ) (?:-[a-z]\w*+(?:\.\d++)?)? )  # version
    | [A-Z]\w++ (?<=\w(?:Error|Exception)) | \w++ (?:(?:::|=)\w++)++                 # KeyError, std::map, key=value
    | (?<!\S) --[a-z][a-z-]{3}[\w-]*+ | %[A-Z]{3,}+%                                 # option, variable
    | (?<!-) (?=[\d-]*+[A-Z]) (?=[A-Z\d-]*\d{3}) [A-Z\d]++ (?:-[A-Z\d]++)*+ (?!\w)   # order or ticket number
    | 0x\p{AHex}++ | \p{AHex}{8} (?:-\p{AHex}{4}){4} \p{AHex}{8}                     # hexadecimal, UUID, hash
    | (?=[a-f]*+\d) (?=\d*+[a-f]) [\da-f]{7,}+ (?!\w)
"""
_MARKUP = r"""
      (?i: <(?P<tag>code|pre|script|style)\b [^<>]*+ > (?:(?!<(?P=tag)).)*? </(?P=tag)>   # HTML that holds code
         | <!-- (?:(?!<!--).)*? --> | <[/!?]?[a-z] (?:="[^"<]*+"|[^<>])*+ >          # HTML comment, tag
         | &lt; /?[a-z] (?:(?!&lt;).){0,500}? &gt;                                   # escaped HTML tag
         | &[a-z][a-z0-9]*+; | &?\#x?[0-9a-f]++; | \b(?:quot|amp|nbsp);              # entity, also without its &
         | \[/?(?:[biu]|url|img|quote|code) (?:=[^\[\]]*+)? \] | \]\([^\s()]++\)     # BBCode, Markdown link target
         | -[lr][rsc]b- )                                                            # Treebank bracket
    | (?<!\S) (?: [:;=] [-']? [()DPp/|]++ | <3++ | xD ) (?!\w)                       # emoticon
    | :-?[DP] (?!\w) | (?<!\w) :[a-z][a-z_]++: (?!\w)                                # the same after a word, :emoji:
"""
_PLACEHOLDERS = r"""
      \[/? (?: \p{L}[\p{L}\p{M}\d_.:-]*+ | \p{Lu}[\p{Lu}\d_:\ -]*+ ) \] (?!\()        # [name], [FIRST NAME]; no link
    | \[\*\* [^\[\]*\n]++ \*\*\] | \[\[ [^\[\]\n]++ \]\]                             # [**Last Name**], [[field]]
    | <\| \w++ \|> | \| [A-Z][A-Z\d_]++ \|                                           # <|endoftext|>, |LBR|
    | % (?<![\w%]%) (?: \d\$ | \(\w++\) )? [sd] (?!\w)                               # %s, %1$s, %(name)d
    | \\ (?: [nrt"'] | x\p{AHex}{2} | u\p{AHex}{4} | U\p{AHex}{8} )                  # escape
"""
# Recursion would scan unbalanced braces again from each one, so the depth is fixed.
_BRACES = r"\{(?:[^{}]++|" * 5 + r"\{[^{}]*+\}" + r")*+\}" * 5
_CODE = rf"""
      (?<![^\n]) (?P<fence>```|~~~) \w*+ \r?\n .*? (?:(?P=fence)|\Z) | ``` .*? ```   # block, even if cut off
    | (?<![`\w]) `[^`\s] [^`\n]*+ (?<=\S) `(?![`\w])                                 # inline, but not ``quotes''
    | \$? (?=\{{ \s*+ (?:["'{{]|\w++[:}}])) {_BRACES}                                # JSON, placeholder
    | Traceback\ \(most\ recent\ call\ last\): (?:\r?\n[\ \t][^\r\n]*+)*+ (?:\r?\n[\w.]++:[^\r\n]*+)?
    | (?=at\ ) (?<=\n[\ \t]++) at\ [\w$]++[.(] [^\r\n]*+                             # Java or JavaScript frame
"""
# An address may touch a word of these scripts, or a Korean particle, so here they are no part of \w.
PROTECTED = regex.compile(
    rf"{_CODE} | {_MARKUP} | {_PLACEHOLDERS} | (?<!\w) (?: {_ADDRESSES} | {_IDENTIFIERS} )".replace(
        r"\w", rf"[\w--[{UNSPACED}\p{{Hangul}}ー]]"
    ),
    regex.VERBOSE | regex.DOTALL | regex.VERSION1,
)
