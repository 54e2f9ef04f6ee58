"""The works that methods paragraphs cite. A paragraph cites one by writing its key."""

import re

BIBLIOGRAPHY = {
    "Antoniak and Mimno (2018)": (
        "Antoniak, M., & Mimno, D. (2018). Evaluating the stability of embedding-based word similarities. "
        "Transactions of the Association for Computational Linguistics, 6, 107–119."
    ),
    "Arora, Liang and Ma (2017)": (
        "Arora, S., Liang, Y., & Ma, T. (2017). A simple but tough-to-beat baseline for sentence embeddings. "
        "Proceedings of ICLR 2017."
    ),
    "Benjamini and Hochberg (1995)": (
        "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical and "
        "powerful approach to multiple testing. Journal of the Royal Statistical Society, Series B, 57(1), "
        "289–300."
    ),
    "Broder (1997)": (
        "Broder, A. Z. (1997). On the resemblance and containment of documents. Proceedings of Compression "
        "and Complexity of Sequences 1997, 21–29."
    ),
    "Caliskan, Bryson and Narayanan (2017)": (
        "Caliskan, A., Bryson, J. J., & Narayanan, A. (2017). Semantics derived automatically from language "
        "corpora contain human-like biases. Science, 356(6334), 183–186."
    ),
    "Church and Hanks (1990)": (
        "Church, K. W., & Hanks, P. (1990). Word association norms, mutual information, and lexicography. "
        "Computational Linguistics, 16(1), 22–29."
    ),
    "Conneau et al. (2020)": (
        "Conneau, A., Khandelwal, K., Goyal, N., Chaudhary, V., Wenzek, G., Guzmán, F., Grave, E., Ott, M., "
        "Zettlemoyer, L., & Stoyanov, V. (2020). Unsupervised cross-lingual representation learning at "
        "scale. Proceedings of ACL 2020, 8440–8451."
    ),
    "Deerwester, Dumais, Furnas, Landauer and Harshman (1990)": (
        "Deerwester, S., Dumais, S. T., Furnas, G. W., Landauer, T. K., & Harshman, R. (1990). Indexing by "
        "latent semantic analysis. Journal of the American Society for Information Science, 41(6), 391–407."
    ),
    "Devlin, Chang, Lee and Toutanova (2019)": (
        "Devlin, J., Chang, M.-W., Lee, K., & Toutanova, K. (2019). BERT: Pre-training of deep bidirectional "
        "transformers for language understanding. Proceedings of NAACL-HLT 2019, 4171–4186."
    ),
    "Dunning (1993)": (
        "Dunning, T. (1993). Accurate methods for the statistics of surprise and coincidence. Computational "
        "Linguistics, 19(1), 61–74."
    ),
    "Eckart and Young (1936)": (
        "Eckart, C., & Young, G. (1936). The approximation of one matrix by another of lower rank. "
        "Psychometrika, 1(3), 211–218."
    ),
    "Fellbaum (1998)": "Fellbaum, C. (Ed.). (1998). WordNet: An electronic lexical database. MIT Press.",
    "Finkelstein et al. (2002)": (
        "Finkelstein, L., Gabrilovich, E., Matias, Y., Rivlin, E., Solan, Z., Wolfman, G., & Ruppin, E. "
        "(2002). Placing search in context: The concept revisited. ACM Transactions on Information Systems, "
        "20(1), 116–131."
    ),
    "Giulianelli, Del Tredici and Fernández (2020)": (
        "Giulianelli, M., Del Tredici, M., & Fernández, R. (2020). Analysing lexical semantic change with "
        "contextualised word representations. Proceedings of ACL 2020, 3960–3973."
    ),
    "Green, Hobbs, Avila, Rodriguez, Spirling and Stewart (2025)": (
        "Green, B., Hobbs, W., Avila, S., Rodriguez, P. L., Spirling, A., & Stewart, B. M. (2025). "
        "Measuring distances in high dimensional spaces. Political Analysis. doi:10.1017/pan.2024.22"
    ),
    "Hamilton, Leskovec and Jurafsky (2016)": (
        "Hamilton, W. L., Leskovec, J., & Jurafsky, D. (2016). Diachronic word embeddings reveal statistical "
        "laws of semantic change. Proceedings of ACL 2016, 1489–1501."
    ),
    "Hardie (2014)": (
        "Hardie, A. (2014). Log Ratio: An informal introduction. ESRC Centre for Corpus Approaches to "
        "Social Science, Lancaster University."
    ),
    "Hill, Reichart and Korhonen (2015)": (
        "Hill, F., Reichart, R., & Korhonen, A. (2015). SimLex-999: Evaluating semantic models with "
        "(genuine) similarity estimation. Computational Linguistics, 41(4), 665–695."
    ),
    "Jurafsky and Martin, Speech and Language Processing, 3rd edition draft": (
        "Jurafsky, D., & Martin, J. H. (n.d.). Speech and language processing (3rd ed. draft). "
        "https://web.stanford.edu/~jurafsky/slp3/"
    ),
    "Khodak et al. (2018)": (
        "Khodak, M., Saunshi, N., Liang, Y., Ma, T., Stewart, B., & Arora, S. (2018). A la carte embedding: "
        "Cheap but effective induction of semantic feature vectors. Proceedings of ACL 2018, 12–22."
    ),
    "Korn and Graubard (1998)": (
        "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for proportions with small expected "
        "number of positive counts estimated from survey data. Survey Methodology, 24(2), 193–201."
    ),
    "Levy and Goldberg (2014)": (
        "Levy, O., & Goldberg, Y. (2014). Linguistic regularities in sparse and explicit word "
        "representations. Proceedings of CoNLL 2014, 171–180."
    ),
    "Levy, Goldberg and Dagan (2015)": (
        "Levy, O., Goldberg, Y., & Dagan, I. (2015). Improving distributional similarity with lessons "
        "learned from word embeddings. Transactions of the Association for Computational Linguistics, 3, "
        "211–225."
    ),
    "Lin and Cohen (2010)": (
        "Lin, F., & Cohen, W. W. (2010). Power iteration clustering. Proceedings of ICML 2010, 655–662."
    ),
    "Mantel (1967)": (
        "Mantel, N. (1967). The detection of disease clustering and a generalized regression approach. "
        "Cancer Research, 27(2), 209–220."
    ),
    "McCrae, Rademaker, Bond, Rudnicka and Fellbaum (2019)": (
        "McCrae, J. P., Rademaker, A., Bond, F., Rudnicka, E., & Fellbaum, C. (2019). English WordNet 2019: "
        "An open-source WordNet for English. Proceedings of the 10th Global Wordnet Conference, 245–252."
    ),
    "McInnes, Healy and Melville (2018)": (
        "McInnes, L., Healy, J., & Melville, J. (2018). UMAP: Uniform manifold approximation and projection "
        "for dimension reduction. arXiv:1802.03426."
    ),
    "Mikolov, Chen, Corrado and Dean (2013)": (
        "Mikolov, T., Chen, K., Corrado, G., & Dean, J. (2013). Efficient estimation of word representations "
        "in vector space. arXiv:1301.3781."
    ),
    "Mikolov, Sutskever, Chen, Corrado and Dean (2013)": (
        "Mikolov, T., Sutskever, I., Chen, K., Corrado, G., & Dean, J. (2013). Distributed representations "
        "of words and phrases and their compositionality. Advances in Neural Information Processing Systems, "
        "26, 3111–3119."
    ),
    "Mikolov, Yih and Zweig (2013)": (
        "Mikolov, T., Yih, W., & Zweig, G. (2013). Linguistic regularities in continuous space word "
        "representations. Proceedings of NAACL-HLT 2013, 746–751."
    ),
    "Pennington, Socher and Manning (2014)": (
        "Pennington, J., Socher, R., & Manning, C. D. (2014). GloVe: Global vectors for word representation. "
        "Proceedings of EMNLP 2014, 1532–1543."
    ),
    "Rodriguez, Spirling and Stewart (2023)": (
        "Rodriguez, P. L., Spirling, A., & Stewart, B. M. (2023). Embedding regression: Models for "
        "context-specific description and inference. American Political Science Review, 117(4), 1255–1274."
    ),
    "Rousseeuw (1987)": (
        "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the interpretation and validation of "
        "cluster analysis. Journal of Computational and Applied Mathematics, 20, 53–65."
    ),
    "Rychlý (2008)": (
        "Rychlý, P. (2008). A lexicographer-friendly association score. Proceedings of RASLAN 2008, 6–9."
    ),
    "Sanh, Debut, Chaumond and Wolf (2019)": (
        "Sanh, V., Debut, L., Chaumond, J., & Wolf, T. (2019). DistilBERT, a distilled version of BERT: "
        "Smaller, faster, cheaper and lighter. arXiv:1910.01108."
    ),
    "Rubin (1981)": "Rubin, D. B. (1981). The Bayesian bootstrap. The Annals of Statistics, 9(1), 130–134.",
    "Schütze (1998)": (
        "Schütze, H. (1998). Automatic word sense discrimination. Computational Linguistics, 24(1), 97–123."
    ),
    "Spärck Jones (1972)": (
        "Spärck Jones, K. (1972). A statistical interpretation of term specificity and its application in "
        "retrieval. Journal of Documentation, 28(1), 11–21."
    ),
    "van der Maaten and Hinton (2008)": (
        "van der Maaten, L., & Hinton, G. (2008). Visualizing data using t-SNE. Journal of Machine Learning "
        "Research, 9, 2579–2605."
    ),
    "Wang, Wei, Dong, Bao, Yang and Zhou (2020)": (
        "Wang, W., Wei, F., Dong, L., Bao, H., Yang, N., & Zhou, M. (2020). MiniLM: Deep self-attention "
        "distillation for task-agnostic compression of pre-trained transformers. Advances in Neural "
        "Information Processing Systems, 33, 5776–5788."
    ),
    "Ward (1963)": (
        "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. Journal of the "
        "American Statistical Association, 58(301), 236–244."
    ),
    "Wilson (1927)": (
        "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal "
        "of the American Statistical Association, 22(158), 209–212."
    ),
}
TEXTBOOK = "Jurafsky and Martin, Speech and Language Processing, 3rd edition draft"


def cited(paragraph: str) -> list[str]:
    """Return the keys that a paragraph cites. Inside round brackets, a year goes without its own."""
    return [key for key in BIBLIOGRAPHY if re.search(re.sub(r"\\[()]", r"\g<0>?", re.escape(key)), paragraph)]


def with_references(paragraph: str) -> str:
    """End a finished paragraph with the full reference of each work that it cites."""
    entries = sorted((BIBLIOGRAPHY[key] for key in cited(paragraph)), key=str.casefold)
    return "\n\n".join([paragraph, "References", *entries]) if entries else paragraph
