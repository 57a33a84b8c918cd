" ({size} GB if the hub refuses the ready file)": "（如果下载不到现成的文件，则是 {size} GB）"
