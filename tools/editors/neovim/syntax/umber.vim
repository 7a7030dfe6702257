if exists('b:current_syntax')
  finish
endif

syntax keyword umberKeyword as break const continue else enum fn for if impl in let loop match mod move mut pub ref
syntax keyword umberKeyword return struct trait type use where while self super crate
syntax keyword umberBoolean true false
syntax keyword umberType bool i8 i16 i32 i64 u8 u16 u32 u64 usize isize f16 f32 f64
syntax match umberKeyword '\<shared\ze\s\+\h\w*\s*:\|\<export\ze\s\+\h'
syntax match umberType '\<\%([iubhd]\=vec[234]\|mat[234]\%(x[234]\)\=\|\%(vec\|mat\)\ze<\|\u\w*\)\>'
syntax match umberConstant '\<\u[A-Z0-9_]\+\>'
syntax match umberMacro '\<\h\w*!\ze[^=]\|\$\h\w*'
syntax match umberLabel "'\h\w*"
syntax match umberNumber '\<0[xob]\w\+\|\<\d[0-9_]*\%(\.\d[0-9_]*\)\=\%([eE][-+]\=\d\+\)\=\w*'
syntax match umberString "\<b'\%([^\\]\|\\.[^']*\)'"
syntax region umberString start='"' skip='\\.' end='"'
syntax region umberString start='\<r\z(#*\)"' end='"\z1'
syntax region umberAttribute start='#!\=\[' end='\]' contains=umberString,umberNumber,umberAttributeBrackets
syntax region umberAttributeBrackets start='\%(#!\=\)\@2<!\[' end='\]' contained transparent
syntax match umberComment '//.*' contains=@Spell
syntax match umberDocComment '//[/!].*' contains=@Spell
syntax region umberBlockComment start='/\*' end='\*/' contains=umberBlockComment,@Spell
syntax sync minlines=200

highlight default link umberKeyword Keyword
highlight default link umberBoolean Boolean
highlight default link umberType Type
highlight default link umberConstant Constant
highlight default link umberMacro Macro
highlight default link umberLabel Label
highlight default link umberNumber Number
highlight default link umberString String
highlight default link umberAttribute PreProc
highlight default link umberComment Comment
highlight default link umberBlockComment Comment
highlight default link umberDocComment SpecialComment

let b:current_syntax = 'umber'
