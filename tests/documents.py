"""Invented gazettes and drafts, as text, as Word files and as PDFs, and tables as .xls."""

import io
import struct
import zipfile
from itertools import accumulate

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

GAZETTE = """(19)【発行国】日本国特許庁（ＪＰ）
(12)【公報種別】公開特許公報（Ａ）
(11)【公開番号】特開２０００～１２３４（Ｐ２０００～１２３４Ａ）
(43)【公開日】平成１２年１月７日（２０００．１．７）
(54)【発明の名称】電池の電極
(51)【国際特許分類第７版】
   H01M  4/02        B 8520-4K
         4/04
// C22C  1/00    503
【ＦＩ】
   H01M  4/02        B
                     C
         4/04    ZAB A
   C22C  1/00    503
                 504 J
   B23K103:10
【審査請求】未請求
(21)【出願番号】特願平１０～５６７
(22)【出願日】平成１０年（１９９８）６月１日
(71)【出願人】
【識別番号】０００００００００
【氏名又は名称】架空電池株式会社
【住所又は居所】架空県秘密市１番地
(74)【上記１名の代理人】
【氏名又は名称】秘密  代理
(72)【発明者】
【氏名】秘密  太郎
【テーマコード（参考）】
5H014
5H050
【Ｆターム（参考）】
5H014 AA02 BB08
      EE01
5H050 AA07A
(57)【要約】
【課題】寿命を延ばす。
【解決手段】正極に活物質を塗布する。
【選択図】図１
【特許請求の範囲】
【請求項１】活物質を含む<tab:1>正極。
【請求項２】集電体を備え、
【化１】
多孔質である請求項１に記載の正極。
【発明の詳細な説明】
【０００１】
【発明の属する技術分野】本発明は電極に関する。
【０００２】
【従来の技術】鉛を用いていた。
【発明が解決しようとする課題】重い。
"""
AMENDMENT = """【手続補正書】
【提出日】平成１１年３月１日
【手続補正１】
【補正対象項目名】全文
【補正内容】
【発明の名称】補正後の名称
【特許請求の範囲】
【請求項１】{}
"""
DRAFT = """【書類名】特許願
【発明者】
　【氏名】秘密　太郎
【特許出願人】
　【氏名又は名称】架空電池株式会社
【先の出願に基づく優先権主張】
　【出願番号】特願2020-000001
【書類名】明細書
【発明の名称】電池の電極
【技術分野】
　【０００１】
　本発明は電極に関する。
【背景技術】
　鉛を用いていた。
【書類名】特許請求の範囲
【請求項１】
　活物質を含む正極。
【請求項２】
　【請求項１】に記載の正極。
【書類名】要約書
【要約】
【課題】寿命を延ばす。
【選択図】なし
"""

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraphs(text):
    return "".join(f"<w:p>{run(line)}</w:p>" for line in text.splitlines())


def docx(body, **other_parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        for name, content in {"document": f"<w:body>{body}</w:body>", **other_parts}.items():
            package.writestr(f"word/{name}.xml", f"<w:{name} {_WORD}>{content}</w:{name}>")
    return file.getvalue()


def pdf(*pages, password=None):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Mincho"), Encoding=NameObject("/UniJIS-UTF16-H"))
    writer = PdfWriter()
    for text in pages:
        page, content = writer.add_blank_page(595, 842), DecodedStreamObject()
        shown = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj 0 -14 Td" for line in text.splitlines())
        content.set_data(f"BT /F 10 Tf 50 800 Td {shown} ET".encode())
        page[NameObject("/Resources")] = named(Font=named(F=font))
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()


def xls(*sheets, texts=("title", "電池")):
    """Each sheet lists its cells as row, column and the index of a text."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def part(kind, records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + records + record(0xA)

    def entry(name, kind, child, first, size):
        name = name.encode("utf-16-le")
        return struct.pack("<64sHBx3l36xlL4x", name, len(name) + 2, kind, -1, -1, child, first, size)

    shared = record(0xFC, struct.pack("<LL", len(texts), len(texts)))
    for text in texts:  # each opens a record, and runs on into others
        first, *rest = (text[at : at + 4000].encode("utf-16-le") for at in range(0, len(text), 4000))
        shared += record(0x3C, struct.pack("<HB", len(text), 1) + first)
        shared += b"".join(record(0x3C, b"\1" + piece) for piece in rest)
    parts = [part(0x10, b"".join(record(0xFD, struct.pack("<HH2xL", *cell)) for cell in cells)) for cells in sheets]
    starts = accumulate(map(len, parts[:-1]), initial=len(part(5, shared)) + 13 * len(parts))
    listed = b"".join(record(0x85, struct.pack("<L2x3B", start, 1, 0, 65 + n)) for n, start in enumerate(starts))
    book = part(5, listed + shared) + b"".join(parts)
    book = book.ljust(512 * (count := max(8, -(-len(book) // 512))), b"\0")
    # Its sectors: the workbook's, one for the directory, and those of the table that chains them.
    tables = range(count + 1, count + 2 + count // 120)
    chains = [*range(1, count), -2, -2, *[-3] * len(tables)]
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 0, len(book))
    fields = (0x3E, 3, 0xFFFE, 9, 6, len(tables), count, 4096, -2, 0, -2, 0, *tables)
    header = struct.pack(f"<8s16x5H10x2l4x{5 + len(tables)}l", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", *fields)
    table = struct.pack(f"<{len(chains)}l", *chains).ljust(512 * len(tables), b"\xff")
    return header.ljust(512, b"\xff") + book + directory.ljust(512, b"\0") + table
