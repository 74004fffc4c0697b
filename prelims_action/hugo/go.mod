module github.com/OWNER/prelims-action/prelims_action/hugo

go 1.18
