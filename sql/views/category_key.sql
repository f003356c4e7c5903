-- A function of `name`: what a category's spellings share, whatever their width, case, spaces and kind of comma.
-- DuckDB has no NFKC, and a user's own session must be able to run this.
select
    upper(nfc_normalize(translate(
        replace(name, ' ', ''),
        '！＂＃＄％＆＇（）＊＋－．／：＜＝＞？＠［＼］＾＿｀｛｜｝～０１２３４５６７８９，、､；;'
        || 'ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ'
        || '｡｢｣･ｦｧｨｩｪｫｬｭｮｯｰｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜﾝﾞﾟ',
        '!"#$%&''()*+-./:<=>?@[\]^_`{|}~0123456789,,,,,'
        || 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
        || '。「」・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン'
        || chr(12441) || chr(12442) -- the voicing marks, which NFC joins to their kana
    ))) as category_key
