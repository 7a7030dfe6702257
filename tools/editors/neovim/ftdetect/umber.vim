autocmd BufNewFile,BufRead *.umb setfiletype umber
