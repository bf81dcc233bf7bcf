#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Lorepack.Unity
{
    /// <summary>
    /// Opens a pack from text assets. Unity keeps a file's bytes as they are only if its name ends
    /// with .bytes, as in data.lore.bytes.
    /// </summary>
    public static class TextAssetPack
    {
        /// <summary>
        /// Opens a pack from copies of its files, so the assets can then be unloaded. It starts in
        /// the default language if that is among them, and otherwise in the first.
        /// </summary>
        public static Pack Open(TextAsset data, params TextAsset[] languages)
        {
            using PackFile dataFile = Copy(data);
            var languageFiles = new List<PackFile>();
            try
            {
                foreach (TextAsset language in languages)
                {
                    languageFiles.Add(Copy(language));
                }
                return Pack.FromFiles(dataFile, languageFiles.ToArray());
            }
            finally
            {
                foreach (PackFile file in languageFiles)
                {
                    file.Dispose();
                }
            }
        }

        /// <summary>Copies one file, as for <c>Tables.SwitchLanguage</c>.</summary>
        public static PackFile Copy(TextAsset asset)
        {
            // Unity's own == is needed here, since it also catches an asset that was unloaded.
            if (asset == null)
            {
                throw new ArgumentNullException(
                    nameof(asset), "The asset is missing. A pack's file is a TextAsset only if its name ends with .bytes.");
            }
            return PackFile.Copy(asset.bytes);
        }
    }
}
