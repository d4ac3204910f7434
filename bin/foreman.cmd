@node "%~dp0foreman" %*
